// What the attributes `alias`, `constructor`, `destructor` and `symver` add to a module.

#include "frontend/irgen/unit_emitter.h"
#include "support/text.h"

namespace dagcc::frontend {

const Symbol* UnitEmitter::definitionNamed(Name assemblyName) {
  if (definitionsByName_.empty()) {
    for (const Symbol* symbol : unit.definitions)
      definitionsByName_.emplace(nameOf(*symbol), symbol);
  }
  const auto found = definitionsByName_.find(assemblyName);
  return found == definitionsByName_.end() ? nullptr : found->second;
}

// An alias of an alias names the definition at the end of the chain.
void UnitEmitter::defineAlias(const Symbol& symbol, ir::Global& global) {
  const Symbol* target = &symbol;
  for (size_t steps = 0; target && target->rare.aliasee && steps <= unit.definitions.size();
       ++steps)
    target = definitionNamed(target->rare.aliasee);
  if (!target || target->rare.aliasee || target->isInlineDefinition)
    diagnostics.fatal(symbol.loc, "'{}' is an alias of '{}', which this file does not define",
                      unit.names[symbol.name], unit.names[symbol.rare.aliasee]);
  if (target->kind != symbol.kind || target->isThreadLocal != symbol.isThreadLocal)
    diagnostics.fatal(symbol.loc, "'{}' is an alias of '{}', which is another kind of symbol",
                      unit.names[symbol.name], unit.names[symbol.rare.aliasee]);
  global.aliasee = callee(*target);
  global.section.clear();
  ir::Global& aliasee = module[global.aliasee];
  aliasee.attributes |= ir::kUsed;  // No pass may think that it sees all uses.
  if (aliasee.linkage == ir::Linkage::Common) aliasee.linkage = ir::Linkage::External;
}

// The start-up code calls every pointer in these sections. The linker sorts them by their suffix.
void UnitEmitter::addToStartupArray(std::string_view section, std::optional<uint16_t> priority,
                                    ir::GlobalId function) {
  if (!priority) return;
  const ir::GlobalId entry = addConstant(fmt::format("{}.{}", section, owner_),
                                         {ir::kPtr, {ir::Initializer::Address, function}},
                                         unit.target.wordBytes, module[function].loc);
  module[entry].attributes |= ir::kUsed;
  module[entry].section = priority == kDefaultPriority
                              ? std::string(section)
                              : fmt::format("{}.{:05}", section, *priority);
}

void UnitEmitter::announce(const Symbol& symbol, ir::GlobalId id) {
  addToStartupArray(".init_array", symbol.rare.constructorPriority, id);
  addToStartupArray(".fini_array", symbol.rare.destructorPriority, id);
  for (const std::string_view version : splitWords(unit.names[symbol.rare.versions])) {
    if (version.find('@') == std::string_view::npos ||
        version.find_first_of(";,\"#") != std::string_view::npos)
      diagnostics.error(symbol.loc, "a 'symver' has the form NAME@VERSION or NAME@@VERSION");
    append(module.assembly, "\n\t.symver {}, {}", owner_, version);
  }
}

}  // namespace dagcc::frontend
