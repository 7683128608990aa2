#include "opt/utils/call_library.h"

namespace dagcc::ir {

LibraryCallee declareCallee(Module& module, const Function& caller, std::string_view name,
                            TypeId result, std::initializer_list<ValueId> arguments) {
  Signature wanted{.result = {result}, .namedCount = static_cast<uint32_t>(arguments.size())};
  for (const ValueId argument : arguments) wanted.parameters.push_back({caller[argument].type});
  const SignatureId signature = module.signature(wanted);
  const Name symbol = module.names.intern(name);
  const GlobalId known = module.find(symbol);
  return {known ? known : module.add({.name = symbol, .signature = signature}), signature};
}

ValueId callLibrary(Unit& unit, Builder& build, std::string_view name, TypeId result,
                    std::initializer_list<ValueId> arguments) {
  Module& module = unit.module;
  const auto [callee, signature] = declareCallee(module, unit.function, name, result, arguments);
  unit.program.references.resize(module.globalCount());
  if (!libraryFunctionOf(module, callee)) return {};
  return build.call(module, signature, unit.function.global(callee), arguments);
}

}  // namespace dagcc::ir
