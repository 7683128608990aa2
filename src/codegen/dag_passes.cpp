#include "codegen/dag_passes.h"

#include "dag/build/builder.h"
#include "dag/legalize/legalize.h"
#include "dag/observer.h"
#include "dag/print.h"

namespace dagcc::codegen {
namespace {

using dag::BlockUnit;

void combineAt(BlockUnit& unit, dag::Stage stage) {
  const ir::Options& options = unit.dag.options;
  const bool mayBeDumped = !options.dumps.empty() || options.printChanged;
  unit.combiner.run(unit.dag, stage, mayBeDumped ? &unit.trace : nullptr);
}

}  // namespace

void buildDag(BlockUnit& unit) {
  if (!unit.builder->build(unit.source)) return;
  unit.progress = BlockUnit::Built;
  if (unit.dag.observer) unit.dag.observer->blockBuilt(unit.dag, unit.source);
}

void combineBuilt(BlockUnit& unit) { combineAt(unit, dag::Stage::Built); }

void legalizeDagTypes(BlockUnit& unit) {
  unit.wasLegalized = legalizeTypes(unit.dag);
  unit.progress = BlockUnit::TypesLegal;
}

void combineTypesLegal(BlockUnit& unit) {
  if (unit.wasLegalized) combineAt(unit, dag::Stage::TypesLegal);
}

void legalizeDagOperations(BlockUnit& unit) { unit.wasLegalized = legalizeOperations(unit.dag); }

void combineLegal(BlockUnit& unit) {
  if (unit.wasLegalized) combineAt(unit, dag::Stage::Legal);
}

void selectDag(BlockUnit& unit) {
  if (unit.dag.options.tracesSelection) {
    const std::string title =
        fmt::format("{}, block {}, selecting", unit.dag.function().name(), unit.block.index);
    unit.dag.options.print(printDag(unit.dag, nullptr, title, dag::Notation::Text));
  }
  unit.selection.schedule.clear();
  selectPatterns(unit.dag, unit.selection);
  unit.progress = BlockUnit::Selected;
}

void scheduleDag(BlockUnit& unit) {
  schedule(unit.dag, unit.selection, unit.builder->phisFed());
  unit.dag.updateTracked();
  emitBlock(unit.dag, unit.selection, unit.block);
}

}  // namespace dagcc::codegen
