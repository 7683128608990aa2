#include "run/interpreter/image.h"

#include <algorithm>

#include "support/text.h"

namespace dagcc::interpreter {
namespace {

constexpr uint64_t kBytesPerFunction = 16;

ScalarType scalarTypeOf(const ir::Type& type) {
  if (type.isPointer()) return {ScalarType::Pointer, type.bits / 8};
  if (!type.isInteger() && !type.isFloat()) return {};
  return {type.isFloat() ? ScalarType::Real : ScalarType::Integer, (type.bits + 7) / 8};
}

void addLeaves(const ir::Types& types, ir::TypeId id, uint64_t offset, std::vector<Leaf>& leaves) {
  const ir::Type& type = types[id];
  if (scalarTypeOf(type).kind != ScalarType::None)
    leaves.push_back({offset, scalarTypeOf(type), type.bits});
  for (uint64_t i = 0; i < type.memberCount(); ++i)
    addLeaves(types, type.member(i), offset + types.memberOffset(id, i), leaves);
}

}  // namespace

Image::Image(const ir::Module& module, const Options& options, CheckedMemory& memory,
             Objects& objects, Diagnostics& diagnostics)
    : module_(module),
      memory_(memory),
      codeStart_(memory.origin + sim::layout::kCode +
                 (options.shiftsAddresses ? kAddressShift : 0)),
      addresses_(module.globalCount()),
      routines_(module.globalCount()) {
  const unsigned earlierErrors = diagnostics.errorCount();
  if (module.assembly.find_first_not_of(" \t\n") != std::string::npos)
    diagnostics.error({}, "the interpreter cannot run the assembly that is at file scope");
  const sim::Library library(options.platform);
  const Address start = end = codeStart_ + kBytesPerFunction * module.globalCount();
  const std::vector<ir::GlobalId> globals = module.globals();
  for (const ir::GlobalId id : globals) {
    const ir::Global& global = module[id];
    if (global.aliasee || global.intrinsic != ir::Intrinsic::None) continue;
    const bool isFound = global.isDefined() || import(id, library);
    if (!isFound && global.linkage == ir::Linkage::Weak) continue;
    if (!isFound && !(options.linksLazily && global.isFunction()))
      diagnostics.error(global.loc, "{}", explainMissing(id, diagnostics.files()));
    if (addresses_[id] == 0) place(id, objects);
  }
  if (end > memory.origin + sim::layout::kImageLimit ||
      !memory.permit(start, end - start + 1, Access::Write))
    diagnostics.error({}, "the program's variables are too large for the interpreter");
  const ir::GlobalId main = module.find(module.names.intern("main"));
  if (!main || !module[main].isDefined())
    diagnostics.error({}, "the program has no function 'main'");
  if (diagnostics.errorCount() != earlierErrors) throw InputRejected{};

  for (const ir::GlobalId id : globals) {
    if (module[id].aliasee) addresses_[id] = addresses_[module[id].aliasee];
  }
  for (const ir::GlobalId id : globals) {
    if (module[id].initializer)
      initialize(addresses_[id].address, *module[id].initializer, module[id].type);
  }
  entryPoints = {addresses_[main], functionsIn(".preinit_array"), functionsIn(".fini_array")};
  std::ranges::copy(functionsIn(".init_array"), std::back_inserter(entryPoints.constructors));
}

bool Image::import(ir::GlobalId id, const sim::Library& library) {
  if (const sim::Variable* variable = sim::Library::findVariable(module_.nameOf(id))) {
    addresses_[id] = memory_.origin + variable->offset;
    return true;
  }
  if (module_[id].isFunction()) routines_[id] = library.findRoutine(module_.nameOf(id));
  return routines_[id].has_value();
}

std::string Image::explainMissing(ir::GlobalId id, const SourceFiles& files) const {
  const std::string_view name = module_.nameOf(id);
  if (name.starts_with("__start_") || name.starts_with("__stop_"))
    return fmt::format("the interpreter cannot give the bounds of a section, such as '{}'", name);
  if (files.position(module_[id].loc).isSystem)
    return fmt::format("the interpreter's C library has no '{}'", name);
  return fmt::format("undefined symbol '{}'", name);
}

// A byte is left free after each variable, so that a pointer just past one is not in the next.
void Image::place(ir::GlobalId id, Objects& objects) {
  const ir::Global& global = module_[id];
  Object object{.start = codeStart_ + kBytesPerFunction * id.index, .kind = Object::Function};
  if (!global.isFunction() && !global.labelOf) {
    const uint64_t size = global.initializer
                              ? std::min(module_.types[global.type].size, sim::layout::kImageLimit)
                              : 0;
    object = {.start = alignUp(end, generousAlignment(size, global.align)),
              .size = static_cast<uint32_t>(size),
              .access = global.isConstant ? Access::Read : Access::Write,
              .kind = Object::Static};
    end = object.start + size + 1;
  }
  object.declaration =
      objects.keep(describe(nameOf(id), global.loc, global.type ? global.type : ir::kVoid));
  addresses_[id] = {object.start, objects.add(object)};
  objects.byAddress[object.start] = addresses_[id].provenance;
}

// Those whose section has a priority come first, in its order.
std::vector<Pointer> Image::functionsIn(std::string_view section) const {
  std::vector<ir::GlobalId> arrays = module_.globals();
  std::erase_if(arrays, [&](ir::GlobalId id) {
    return !module_[id].initializer || !module_[id].section.starts_with(section);
  });
  std::ranges::stable_sort(arrays, {}, [&](ir::GlobalId id) {
    return std::pair(module_[id].section == section, std::string_view(module_[id].section));
  });
  std::vector<Pointer> functions;
  for (const ir::GlobalId id : arrays) {
    for (uint64_t at = 0; at < module_.types[module_[id].type].size; at += memory_.wordBytes)
      functions.push_back(memory_.loadPointer(addresses_[id] + at));
  }
  return functions;
}

ir::GlobalId Image::functionAt(Address address) const {
  const uint64_t index = (address - codeStart_) / kBytesPerFunction;
  if (index >= addresses_.size()) return {};
  const ir::GlobalId id(index);
  return addresses_[id] == address && module_[id].isFunction() ? id : ir::GlobalId();
}

void Image::initialize(Address start, const ir::Initializer& value, ir::TypeId type) const {
  const ir::Types& types = module_.types;
  switch (value.kind) {
    case ir::Initializer::Zero: return;
    case ir::Initializer::Scalar:
      return memory_.put(start, types[type].accessSize(), Value::of(value.bits));
    case ir::Initializer::Address: {
      Pointer target = addresses_[value.base] + value.bits;
      if (value.minus) target.address -= addresses_[value.minus].address;
      if (!types[type].isPointer()) target.provenance = kNoObject;
      return memory_.put(start, types[type].accessSize(), Value::of(target));
    }
    case ir::Initializer::Bytes:
      value.bytes.copy(memory_.unchecked(start), types[type].size);
      return;
    case ir::Initializer::Members:
      for (size_t i = 0; i < value.members.size(); ++i)
        initialize(start + types.memberOffset(type, i), value.members[i], types[type].member(i));
  }
}

const std::vector<Leaf>& Image::leavesOf(ir::TypeId type) {
  const auto [entry, isNew] = leaves_.try_emplace(type);
  if (isNew) addLeaves(module_.types, type, 0, entry->second);
  return entry->second;
}

Declaration Image::describe(std::string what, SourceLoc loc, ir::TypeId type) const {
  const ir::Types& types = module_.types;
  const uint64_t elementBytes =
      types[type].kind == ir::TypeKind::Array ? types[types[type].element].size : 0;
  while (types[type].kind == ir::TypeKind::Array) type = types[type].element;
  return {std::move(what), loc, elementBytes, scalarTypeOf(types[type])};
}

// A static local is `function.name`, and a name that is taken gets a number.
std::string Image::nameOf(ir::GlobalId id) const {
  const std::string_view symbol = module_.nameOf(id);
  if (symbol.starts_with(".str.")) return "the string literal";
  if (symbol.starts_with(".literal.")) return "the compound literal";
  std::vector<std::string_view> parts = splitWords(symbol, '.');
  std::erase_if(parts, [](std::string_view part) { return part[0] >= '0' && part[0] <= '9'; });
  return fmt::format("'{}'", parts.empty()              ? symbol
                             : module_[id].isFunction() ? parts.front()
                                                        : parts.back());
}

}  // namespace dagcc::interpreter
