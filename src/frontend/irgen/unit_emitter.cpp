#include "frontend/irgen/unit_emitter.h"

#include "frontend/irgen/function_emitter.h"
#include "frontend/irgen/source_structs.h"

namespace dagcc::frontend {
namespace {

bool isRoot(const Symbol& symbol) {
  return (symbol.linkage == Linkage::External && !symbol.isInlineDefinition) ||
         (symbol.attributes & ir::kUsed) != 0 || symbol.rare.constructorPriority ||
         symbol.rare.destructorPriority;
}

bool isTentative(const Symbol& symbol) {
  return symbol.is(SymbolKind::Variable) && symbol.isDefined && !symbol.initializer &&
         !symbol.rare.aliasee;
}

// A `const` object with a volatile part may be changed from outside.
bool isReadOnly(const Type* type) { return type->has(kConst) && !type->holdsVolatile(); }

// Of several names for one outside function, each may have attributes that hold only for the calls
// made through it: glibc has a `noreturn` name for `error`, and one with a `warning` for `read`.
void keepSharedAttributes(const Symbol& symbol, ir::Global& global) {
  constexpr ir::AttributeSet kPromises =
      ir::kNoReturn | ir::kReadsNothing | ir::kOnlyReads | ir::kCold | ir::kNoUnwind;
  global.attributes &= symbol.attributes | ~kPromises;
  global.attributes |= symbol.attributes & ir::kReturnsTwice;
  if (!symbol.rare.errorIfCalled) global.errorIfCalled.reset();
  if (!symbol.rare.warningIfCalled) global.warningIfCalled.reset();
  if (symbol.rare.allocationSize.size == 0) global.allocationSize = {};
}

}  // namespace

UnitEmitter::UnitEmitter(const TranslationUnit& unit, const LanguageOptions& options,
                         ir::Module& module, Diagnostics& diagnostics)
    : unit(unit),
      options(options),
      module(module),
      diagnostics(diagnostics),
      lower(unit, module),
      abi(lower, module, diagnostics),
      addresses(unit.symbolCount),
      sharedValues(unit.sharedCount),
      globals_(unit.symbolCount) {
  if (module.debug) debug.emplace(unit, lower, module);
}

// Finds inline wrappers: inline-only definitions that call the external function of the same
// assembly name, as in glibc's headers. Each becomes a local function with another name, so that it
// does not call itself.
void UnitEmitter::findWrappers() {
  std::unordered_multimap<Name, const Symbol*> aliases;
  for (const Symbol* alias : unit.aliases) aliases.emplace(nameOf(*alias), alias);
  for (const Symbol* symbol : unit.definitions) {
    if (!symbol->isInlineDefinition) continue;
    const auto [first, last] = aliases.equal_range(nameOf(*symbol));
    const auto other = std::find_if(
        first, last, [](const auto& each) { return !each.second->isInlineDefinition; });
    if (other != last) wrapped_.emplace(symbol, other->second);
  }
}

void UnitEmitter::emit() {
  findWrappers();
  module.assembly = unit.assembly;
  // Every definition gets its place now, so that the module is in the order of the source.
  for (const Symbol* symbol : unit.definitions) {
    const Name name = nameOf(*symbol);
    if (const ir::GlobalId earlier = module.find(name)) {
      diagnostics
          .error(symbol->loc, "two definitions have the assembly name '{}'", unit.names[name])
          .note(module[earlier].loc, "the earlier one is here");
      return;
    }
    module.add({.name = name, .loc = symbol->loc});
  }
  for (const Symbol* symbol : unit.definitions) {
    if (isRoot(*symbol)) global(*symbol);
  }
  size_t done = 0;
  while (done < worklist_.size()) define(*worklist_[done++]);
  for (const Symbol* symbol : unit.definitions) {
    if (debug && symbol->is(SymbolKind::Variable) && symbol->linkage != Linkage::None &&
        !symbol->rare.aliasee)
      debug->addToFile(*symbol, static_cast<bool>(globals_[symbol->index]));
    if (!globals_[symbol->index]) module.erase(module.find(nameOf(*symbol)));
  }
  lower.recordExposures();
  if (options.declaresMembers) lower.recordDeclarations(diagnostics.files());
  if (options.describesStructs) describeStructs(unit, lower, module.types);
}

Name UnitEmitter::freshName(const std::string& stem, bool isAlwaysNumbered) {
  unsigned& count = ownersNameCounts_[stem];
  while (true) {
    const unsigned number = count++;
    const Name name = module.names.intern(
        number == 0 && !isAlwaysNumbered ? stem : fmt::format("{}.{}", stem, number));
    if (!module.find(name)) return name;
  }
}

Name UnitEmitter::nameOf(const Symbol& symbol) {
  if (wrapped_.contains(&symbol))
    return module.names.intern(fmt::format("{}.inline", unit.names[symbol.name]));
  if (symbol.assemblyName) return symbol.assemblyName;
  if (symbol.linkage != Linkage::None) return symbol.name;
  if (symbol.labelOf)
    return freshName(
        fmt::format(".label.{}.{}", unit.names[symbol.labelOf->name], unit.names[symbol.name]),
        false);
  if (!symbol.name) return freshName(fmt::format(".literal.{}", owner_), true);
  return freshName(fmt::format("{}.{}", owner_, unit.names[symbol.name]), false);
}

ir::Linkage UnitEmitter::linkageOf(const Symbol& symbol) const {
  if (symbol.linkage != Linkage::External)
    return symbol.name ? ir::Linkage::Internal : ir::Linkage::Private;
  if (symbol.isInlineDefinition)
    return wrapped_.contains(&symbol) ? ir::Linkage::Internal : ir::Linkage::AvailableExternally;
  if (symbol.isWeak) return ir::Linkage::Weak;
  return isTentative(symbol) && symbol.rare.isCommon.value_or(options.fcommon) &&
                 !symbol.isThreadLocal && !symbol.rare.section
             ? ir::Linkage::Common
             : ir::Linkage::External;
}

void UnitEmitter::describe(const Symbol& symbol, ir::Global& global) {
  global.linkage = symbol.isDefined || symbol.isWeak ? linkageOf(symbol) : ir::Linkage::External;
  if (symbol.rare.isWeakReference) global.linkage = ir::Linkage::Weak;
  if (symbol.isDefined) global.section = unit.names[symbol.rare.section];
  if (symbol.labelOf) {
    global.linkage = ir::Linkage::Private;
    global.labelOf = callee(*symbol.labelOf);
  }
  if (!global.isLocal()) {
    global.structTags = lower.linkTypes.structTagsOf(symbol.body ? symbol.body->type : symbol.type);
    // -fvisibility= applies only to what this file defines.
    const bool isOwn = symbol.isDefined && !symbol.isInlineDefinition;
    global.visibility =
        symbol.rare.visibility.value_or(isOwn ? options.visibility : ir::Visibility::Default);
  }
  if (symbol.is(SymbolKind::Variable)) {
    global.isTentative = isTentative(symbol);
    const bool hasShape = symbol.type->isComplete || symbol.type->isArray();
    global.type = hasShape ? lower(symbol.type) : ir::kI8;
    global.align = symbol.align();
    global.attributes |= symbol.attributes & ir::kUsed;
    // The attribute overrides the flag, even with a slower model.
    if (symbol.isThreadLocal)
      global.tlsModel =
          symbol.rare.tlsModel != ir::TlsModel::None ? symbol.rare.tlsModel : options.tlsModel;
    global.isConstant = isReadOnly(symbol.type) && global.linkage != ir::Linkage::Common;
    return;
  }
  global.align = std::max<uint64_t>(symbol.requestedAlign, 1);
  global.attributes |= symbol.attributes;
  // Other files may call it by a name that does return. The calls here end their blocks anyway.
  if (symbol.assemblyName && !symbol.isDefined) global.attributes &= ~ir::kNoReturn;
  global.allocationSize = symbol.rare.allocationSize;
  if (symbol.body) {
    global.attributes |= symbol.body->options.attributes;
    global.disabledPasses = symbol.body->options.disabledPassNames();
  }
  if (global.has(ir::kAlwaysInline)) global.attributes &= ~ir::kOptNone;
  if (global.has(ir::kOptNone)) global.attributes |= ir::kNoInline;
  if (const auto message = symbol.rare.errorIfCalled) global.errorIfCalled = unit.names[*message];
  if (const auto message = symbol.rare.warningIfCalled)
    global.warningIfCalled = unit.names[*message];
  if (global.has(ir::kNoInline)) global.attributes &= ~(ir::kAlwaysInline | ir::kInlineHint);
  const Type* type = symbol.body ? symbol.body->type : symbol.type;
  const CallPlan plan = abi.plan(type, {}, symbol.loc);
  // A function that takes or returns a struct in memory accesses that memory, even if it is `const`
  // or `pure`.
  const auto usesMemory = [](const Passed& passed) { return passed.kind >= ir::Passing::ByValue; };
  if (usesMemory(plan.result) || std::ranges::any_of(plan.arguments, usesMemory) ||
      !type->hasPrototype || type->isVariadic || global.has(ir::kNoReturn))
    global.attributes &= ~(ir::kReadsNothing | ir::kOnlyReads);
  global.signature = abi.signature(type, plan);
}

ir::GlobalId UnitEmitter::global(const Symbol& symbol) {
  const auto wrapper = wrapped_.find(&symbol);
  return callee(wrapper == wrapped_.end() ? symbol : *wrapper->second);
}

ir::GlobalId UnitEmitter::callee(const Symbol& symbol) {
  ir::GlobalId& id = globals_[symbol.index];
  if (id) return id;
  const Name name = nameOf(symbol);
  id = module.find(name);
  if (id && !symbol.isDefined) {
    // Through an asm label, this is another name for something else, perhaps defined here.
    const Symbol* other = definitionNamed(name);
    other ? void(global(*other)) : keepSharedAttributes(symbol, module[id]);
    if (!symbol.rare.isWeakReference && onlyWeaklyReferenced_.erase(id) != 0 && !symbol.isWeak)
      module[id].linkage = ir::Linkage::External;
    return id;
  }
  if (!id) id = module.add({.name = name, .loc = symbol.loc});
  if (symbol.rare.isWeakReference) onlyWeaklyReferenced_.insert(id);
  describe(symbol, module[id]);
  if (symbol.isDefined) worklist_.push_back(&symbol);
  return id;
}

void UnitEmitter::define(const Symbol& symbol) {
  const ir::GlobalId id = globals_[symbol.index];
  owner_ = module.nameOf(id);
  ownersStrings_.clear();
  if (!ownersNameCounts_.empty()) ownersNameCounts_.clear();
  ir::Global& global = module[id];
  announce(symbol, id);
  if (symbol.rare.aliasee) return defineAlias(symbol, global);
  if (symbol.body) {
    global.body = std::make_unique<ir::Function>(module.types);
    runStage("irgen", owner_, [&] { FunctionEmitter(*this, symbol, global).emit(); });
    return;
  }
  if (debug && symbol.name && !symbol.labelOf) global.debugVariable = debug->variableOf(symbol);
  Image image = imageOf(symbol.type, symbol.initializer);
  global.type = image.type;
  global.initializer = std::make_unique<ir::Initializer>(std::move(image.contents));
}

ir::GlobalId UnitEmitter::addConstant(const std::string& stem, Image image, uint64_t align,
                                      SourceLoc loc) {
  return module.add({.name = freshName(stem, true),
                     .loc = loc,
                     .linkage = ir::Linkage::Private,
                     .align = align,
                     .type = image.type,
                     .isConstant = true,
                     .initializer = std::make_unique<ir::Initializer>(std::move(image.contents))});
}

ir::GlobalId UnitEmitter::routine(std::string_view name, ir::SignatureId signature) {
  const Name symbol = module.names.intern(name);
  if (const Symbol* own = definitionNamed(symbol)) return global(*own);
  const ir::GlobalId known = module.find(symbol);
  return known ? known : module.add({.name = symbol, .signature = signature});
}

ir::GlobalId UnitEmitter::string(const StringExpr& literal) {
  const Type* type = literal.type;
  ir::GlobalId& id = ownersStrings_[{literal.bytes, type->align}];
  if (!id)
    id = addConstant(fmt::format(".str.{}", owner_), stringImage(type, literal), type->align,
                     literal.loc);
  return id;
}

ir::GlobalId UnitEmitter::constantImage(const Symbol& variable) {
  return addConstant(fmt::format(".const.{}", owner_), imageOf(variable.type, variable.initializer),
                     variable.align(), variable.loc);
}

}  // namespace dagcc::frontend
