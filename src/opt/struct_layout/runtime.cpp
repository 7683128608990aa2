#include "opt/struct_layout/runtime.h"

#include "opt/utils/call_library.h"

namespace dagcc::ir::layout {

Cause obstacleToAllocating(const Module& module) {
  for (const std::string_view name : {"malloc", "calloc", "free"}) {
    const GlobalId id = module.find(module.names.intern(name));
    if (id && (module[id].body || !module[id].isFunction()))
      return {"the program has an allocator of its own", module[id].loc};
  }
  return {};
}

Name Runtime::freeName(std::string_view role) const {
  const std::string wanted = fmt::format("{}.{}", module.names[module.types[type_].name], role);
  Name name = module.names.intern(wanted);
  for (unsigned i = 1; module.find(name); ++i)
    name = module.names.intern(fmt::format("{}.{}", wanted, i));
  return name;
}

GlobalId Runtime::addVariable(std::string_view role, TypeId type) const {
  return module.add({.name = freeName(role),
                     .linkage = Linkage::Internal,
                     .align = module.types[type].align,
                     .type = type,
                     .initializer = std::make_unique<Initializer>()});
}

GlobalId Runtime::addFunction(std::string_view role, TypeId result,
                              std::initializer_list<TypeId> parameters) const {
  auto body = std::make_unique<Function>(module.types);
  Signature signature{.result = {result}, .namedCount = static_cast<uint32_t>(parameters.size())};
  for (const TypeId type : parameters) {
    signature.parameters.push_back({type});
    body->addArgument(type);
  }
  body->addBlock();
  return module.add({.name = freeName(role),
                     .linkage = Linkage::Internal,
                     .signature = module.signature(signature),
                     .body = std::move(body)});
}

Access Runtime::hidden(std::string_view role) const {
  return {.align = module.types[word].align, .tag = module.aliasTag(module.names.intern(role))};
}

ValueId Runtime::call(Builder& build, GlobalId callee,
                      std::initializer_list<ValueId> arguments) const {
  return build.call(module, module[callee].signature, build.function.global(callee), arguments);
}

ValueId Runtime::callLibrary(Builder& build, std::string_view name, TypeId result,
                             std::initializer_list<ValueId> arguments) const {
  const auto [callee, signature] = declareCallee(module, build.function, name, result, arguments);
  return build.call(module, signature, build.function.global(callee), arguments);
}

void Runtime::redirect(Function& function, ValueId call, GlobalId callee,
                       std::initializer_list<ValueId> arguments) const {
  while (function[call].operandCount > 1)
    function.removeOperand(call, function[call].operandCount - 1);
  function.setOperand(call, 0, function.global(callee));
  for (const ValueId argument : arguments) function.addOperand(call, argument);
  function[call].payload = module[callee].signature.index;
  function[call].type = module[module[callee].signature].result.type;
}

ValueId Runtime::unlessNull(Builder& build, ValueId pointer, ValueId address) {
  if (!zero_) zero_ = addVariable("zero", word);
  return build.select(isNull(build, pointer), build.function.global(zero_), address);
}

}  // namespace dagcc::ir::layout
