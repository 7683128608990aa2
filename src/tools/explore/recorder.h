// The observer behind `dagcc explore`: it watches one compilation and fills in a Record.
#pragma once

#include "dag/observer.h"
#include "tools/explore/dag_history.h"
#include "tools/explore/ir_history.h"
#include "tools/explore/structs.h"

namespace dagcc::explore {

class Recorder : public dag::Observer {
 public:
  // Listens to `diagnostics` and takes over `options`' observer, for as long as it
  // lives.
  Recorder(SourceFiles& files, Diagnostics& diagnostics, ir::Options& options);
  Recorder(const Recorder&) = delete;
  ~Recorder() override;

  Record finish(std::string assembly);

  void passRan(const ir::PassInfo& pass, const ir::Module& module, ir::GlobalId function,
               bool changed) override;
  void layoutDecided(const ir::Module& module, const ir::layout::Decision& decision) override;
  void blockBuilt(const dag::Dag& dag, ir::BlockId source) override;
  void ruleApplies(const dag::Dag& dag, std::string_view name, const dag::Tree* tree) override;
  void nodeReplaced(const dag::Dag& dag, dag::Value node,
                    std::span<const dag::Value> results) override;
  void phaseRan(const ir::PassInfo& pass, const dag::Dag& dag,
                const dag::Selection* selection) override;
  SourceLoc tag(dag::Value node, SourceLoc loc) override;
  void functionPrinted(const ir::PassInfo& pass, const machine::Function& code,
                       std::string_view text,
                       std::span<const machine::PrintedInstr> instrs) override;

 private:
  struct Watched {
    Index function = kNone;
    IrHistory history;
    std::map<MachineRow, Index> machineRows;
    std::string assembly;
  };
  struct Emitter {
    Index block = kNone, node = kNone;
  };

  // Keeps the summary from the pass's row for the page, and gives its name.
  std::string_view describe(const ir::PassInfo& pass);
  // Returns whether the function has a new stage.
  bool recordIr(std::string_view pass, const ir::Module& module, ir::GlobalId id);
  // Gives the remarks of the pass that has just run to its function, if it ran on one.
  void settleRemarks(ir::GlobalId id, Index stage = kNone);
  MachineRow instructionRow(std::string text, SourceLoc loc);
  void findInstructionLines();
  Function& functionOf(ir::GlobalId id) { return record_.functions[watched_.at(id).function]; }

  SourceFiles& files_;
  Diagnostics& diagnostics_;
  ir::Options& options_;
  Record record_;
  Places places_{files_, record_};
  DagHistory dagHistory_{places_, record_};
  StructCatalogue structs_{files_, places_, record_.structs};
  std::map<ir::GlobalId, Watched> watched_;
  Index block_ = kNone;                             // Whose DAG is being worked on.
  std::unordered_map<uint32_t, Emitter> emitters_;  // By the offset of a tag.
  size_t settledRemarks_ = 0;                       // The others are the running pass's.
};

}  // namespace dagcc::explore
