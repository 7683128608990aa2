#include "analysis/subject.h"

#include "ir/debug/tracking.h"
#include "ir/pipeline/observer.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"

namespace dagcc::ir {

std::string_view IrSubject::name() const {
  return unit_ ? program_.module.nameOf(unit_->id) : "[module]";
}

std::string IrSubject::text() const {
  return unit_ ? printFunction(program_.module, unit_->id)
               : printModule(program_.module, program_.diagnostics.files());
}

std::string IrSubject::dump(std::string_view pass) const {
  return fmt::format("*** IR Dump After {} on {} ***\n{}\n", pass, name(), text());
}

void IrSubject::verify() const {
  unit_ ? verifyFunction(program_.module, unit_->id) : verifyModule(program_.module);
}

void IrSubject::invalidateAnalyses() {
  if (unit_) unit_->invalidateAnalyses();
}

void IrSubject::passRan(const PassInfo& pass, bool changed) {
  Module& module = program_.module;
  for (const GlobalId id : !module.debug ? std::vector<GlobalId>()
                           : unit_       ? std::vector{unit_->id}
                                         : module.globals()) {
    if (module[id].body && module[id].body->debug) debug::finishPass(*module[id].body, pass.name);
  }
  if (Observer* observer = program_.options.observer)
    observer->passRan(pass, program_.module, unit_ ? unit_->id : GlobalId(), changed);
}

}  // namespace dagcc::ir
