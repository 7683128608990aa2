// The entries for functions, blocks, inlined calls and variables.
#include "machine/debug/dwarf_writer.h"
#include "machine/emit/asm_printer.h"
#include "support/text.h"

namespace dagcc::machine::dwarf {

using ir::debug::Variable;

std::string DwarfWriter::use(uint32_t position) {
  needsLabel_[position] = true;
  return positionLabel(position);
}

// Version 5 counts from the function's start, which needs no relocation unless the linker relaxes.
std::string DwarfWriter::boundsOf(const LocatedRange& entry, bool isLocation) {
  const std::string first = use(entry.range.first);
  const std::string end = entry.isCutShort ? use(entry.range.end - 1) + "+1" : use(entry.range.end);
  if (!isVersion5_) return address(first) + address(end);
  if (machine_.syntax.linkerRelaxes)
    return fmt::format("\t.byte {}\n{}{}", isLocation ? kLocationStartEnd : kRangeStartEnd,
                       address(first), address(end));
  return fmt::format("\t.uleb128 {0},{1}-{3},{2}-{3}\n", kOffsetPair, first, end, use(0));
}

// A list of ranges or, for a location, of ranges that each have an expression.
void DwarfWriter::addList(Attribute attribute, std::span<const LocatedRange> entries) {
  const bool hasLocations = attribute == Attribute::Location;
  std::string& out = hasLocations ? locationLists_ : rangeLists_;
  const std::string name = label("list", listCount_++);
  entries_.add(attribute, Form::SecOffset, fmt::format("\t.4byte {}\n", name));
  append(out, "{}:\n", name);
  if (isVersion5_ && !machine_.syntax.linkerRelaxes)
    append(out, "\t.byte {}\n{}", hasLocations ? kLocationBase : kRangeBase, address(use(0)));
  for (const LocatedRange& entry : entries) {
    out += boundsOf(entry, hasLocations);
    if (!hasLocations) continue;
    const auto [size, text] = encode(entry.location);
    append(out, "\t.{} {}\n{}", isVersion5_ ? "uleb128" : "2byte", size, text);
  }
  out += isVersion5_ ? fmt::format("\t.byte {}\n", kEndOfList) : address("0,0");
}

void DwarfWriter::addSignature(const ir::debug::Scope& function) {
  entries_.addString(Attribute::Name, function.name);
  addPosition(function.loc);
  addType(info_.types[function.type].base);
  entries_.addFlag(Attribute::Prototyped, info_.types[function.type].isComplete);
  entries_.addFlag(Attribute::External, function.isExternal);
}

// An array's type refers to the entry for its length, of which there can be only one.
void DwarfWriter::beginVariable(VariableId id, bool isInlined) {
  const Variable& variable = info_.variables[id];
  const bool isLength = variable.name.empty() && variable.kind == Variable::Automatic;
  const bool isReferred =
      isLength && !isInlined && !isOptimized_ && arrayLengths_.insert(id).second;
  entries_.begin(variable.kind == Variable::Parameter ? Tag::FormalParameter : Tag::Variable,
                 isReferred ? label("length", id.index) : "");
  entries_.addString(Attribute::Name, variable.name);
  addPosition(variable.loc);
  addType(variable.type);
  entries_.addFlag(Attribute::Artificial, isLength);
  entries_.addFlag(Attribute::External, variable.kind == Variable::External);
}

void DwarfWriter::writeStatic(VariableId id) {
  const Variable& variable = info_.variables[id];
  const auto found = globals_.find(id);
  // Linking has chosen another file's definition.
  if (found == globals_.end() && variable.kind == Variable::External &&
      module_.find(module_.names.intern(variable.name)))
    return;
  beginVariable(id, false);
  Expression location;
  if (variable.constant) location.addConstant(*variable.constant, info_.types[variable.type].size);
  if (found != globals_.end() && !module_[found->second].isThreadLocal())
    location = {found->second};
  if (found != globals_.end() && !location && !machine_.syntax.threadLocalOffset.empty())
    location = Expression{found->second}.add(kOpFormTlsAddress);
  if (location && !isChanged_[variable.type]) addExpression(Attribute::Location, location);
  entries_.end();
}

void DwarfWriter::writeScope(const Locations& locations, size_t number) {
  const ScopeInstance& instance = locations.scopes[number];
  const ir::debug::Scope& scope = info_.scopes[instance.scope];
  const bool isVariadic = !scope.parent && info_.types[scope.type].isVariadic;
  entries_.begin(number == 0    ? Tag::Subprogram
                 : scope.parent ? Tag::LexicalBlock
                                : Tag::InlinedSubroutine);
  if (number == 0) {
    addSignature(scope);
    addExpression(Attribute::FrameBase, Expression().add(kOpCallFrameCfa));
  } else if (!scope.parent) {
    inlinedFunctions_.insert(instance.scope);
    addReference(Attribute::AbstractOrigin, label("inline", instance.scope.index));
    addPosition(info_.calls[instance.call].loc, Attribute::CallFile, Attribute::CallLine);
  }
  if (instance.ranges.size() == 1) {
    const auto [first, end] = instance.ranges[0];
    entries_.add(Attribute::LowPc, Form::Addr, address(use(first)));
    entries_.add(Attribute::HighPc, Form::Data4,
                 fmt::format("\t.4byte {}-{}\n", use(end), use(first)));
  } else {
    std::vector<LocatedRange> ranges;
    ranges.reserve(instance.ranges.size());
    for (const Range range : instance.ranges) ranges.push_back({range});
    addList(Attribute::Ranges, ranges);
  }
  const bool hasChildren = !scope.variables.empty() || !instance.children.empty() || isVariadic;
  entries_.end(hasChildren);

  for (size_t i = 0; i < scope.variables.size(); ++i) {
    const VariableId id = scope.variables[i];
    if (info_.variables[id].kind >= Variable::Static) {
      writeStatic(id);
      continue;
    }
    beginVariable(id, static_cast<bool>(instance.call));
    if (!isChanged_[info_.variables[id].type]) {
      if (const auto fixed = locations.fixed.find({id, instance.call});
          fixed != locations.fixed.end())
        addExpression(Attribute::Location, fixed->second);
      if (i < instance.locations.size() && !instance.locations[i].empty())
        addList(Attribute::Location, instance.locations[i]);
    }
    entries_.end();
  }
  if (isVariadic) {
    entries_.begin(Tag::UnspecifiedParameters);
    entries_.end();
  }
  for (const size_t child : instance.children) writeScope(locations, child);
  if (hasChildren) entries_.endChildren();
}

// What the inlined copies of a function have in common.
void DwarfWriter::writeAbstractFunctions() {
  for (const ir::debug::ScopeId id : inlinedFunctions_) {
    entries_.begin(Tag::Subprogram, label("inline", id.index));
    addSignature(info_.scopes[id]);
    entries_.addNumber(Attribute::Inline, kDeclaredInlined);
    entries_.end();
  }
}

std::vector<bool> DwarfWriter::describe(const Function& function,
                                        std::span<const FrameRule> rules) {
  size_t count = 0;
  for (const BlockId block : function.order) count += function.blocks[block].instrs.size();
  needsLabel_.assign(count + 1, false);
  if (isVersion5_) append(functionRanges_, "\t.byte {}\n", kRangeStartEnd);
  functionRanges_ += address(use(0)) + address(use(count));
  if (function.debug && count != 0) writeScope(findLocations(function, rules, isOptimized_), 0);
  return std::move(needsLabel_);
}

}  // namespace dagcc::machine::dwarf
