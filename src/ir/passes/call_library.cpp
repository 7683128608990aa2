#include "ir/passes/call_library.h"

namespace dagcc::ir {

ValueId callLibrary(Unit& unit, Builder& build, std::string_view name, TypeId result,
                    ValueId argument) {
  Module& module = unit.module;
  const SignatureId signature = module.signature(
      {.result = {result}, .parameters = {{unit.function[argument].type}}, .namedCount = 1});
  GlobalId callee = module.find(module.names.intern(name));
  if (!callee) {
    callee = module.add({.name = module.names.intern(name), .signature = signature});
    unit.program.references.resize(module.globalCount());
  }
  if (!module[callee].isFunction() || module[callee].isDefined()) return {};
  return build.call(module, signature, unit.function.global(callee), {&argument, 1});
}

}  // namespace dagcc::ir
