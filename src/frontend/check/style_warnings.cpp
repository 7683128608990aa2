// Warnings about declarations that are valid and harmless, but that many projects forbid.

#include "frontend/check/checker.h"
#include "support/bit_set.h"

namespace dagcc::frontend {

void Checker::warnOfDeclaration(const Symbol* earlier, const Specifiers& specifiers,
                                const Declarator& declarator, bool isDefinition) {
  const std::string_view name = show(declarator.name);
  const Type* type = declarator.type;
  const SourceLoc loc = declarator.loc;
  if (earlier && earlier->isImplicit) earlier = nullptr;
  if (!symbols.isAtFileScope())
    diagnostics.warning(Warning::NestedExterns, loc, "'{}' is declared 'extern' inside a function",
                        name);
  const bool saysNothingNew = type->isFunction()
                                  ? earlier && (earlier->type->hasPrototype || !type->hasPrototype)
                                  : specifiers.storage == StorageClass::Extern;
  if (earlier && !isDefinition && !earlier->isDefined && saysNothingNew)
    diagnostics.warning(Warning::RedundantDecls, loc, "'{}' is declared again", name);
  if (!type->isFunction()) return;

  const bool hadPrototype = earlier && earlier->type->hasPrototype;
  if (declarator.parameters && !type->hasPrototype && !(isDefinition && hadPrototype))
    diagnostics.warning(Warning::StrictPrototypes, loc,
                        "this declaration of '{}' is not a prototype", name);
  if (!isDefinition) return;
  if (!type->hasPrototype)
    diagnostics.warning(Warning::OldStyleDefinition, loc, "'{}' has an old-style definition", name);
  const bool isStatic = specifiers.storage == StorageClass::Static ||
                        (earlier && earlier->linkage == Linkage::Internal);
  if (isStatic || specifiers.isInline || name == "main" || hadPrototype) return;
  if (diagnostics.warns(Warning::MissingPrototypes, loc)) {
    diagnostics.warning(Warning::MissingPrototypes, loc,
                        "'{}' has no earlier prototype, and is not 'static'", name);
  } else if (!earlier) {
    diagnostics.warning(Warning::MissingDeclarations, loc,
                        "'{}' has no earlier declaration, and is not 'static'", name);
  }
}

// As in GCC, a variable may have a function's name, and what a system header declares is free.
void Checker::warnOfShadowing(const Symbol& symbol) {
  if (!symbol.name || !diagnostics.warns(Warning::Shadow, symbol.loc) ||
      symbols.findInCurrentScope(symbol.name))
    return;
  const Symbol* outer = symbols.find(symbol.name);
  if (!outer || outer->is(SymbolKind::Function) || !outer->loc ||
      diagnostics.files().position(outer->loc).isSystem)
    return;
  diagnostics.warning(Warning::Shadow, symbol.loc, "this '{}' hides another", show(symbol.name))
      .note(outer->loc, "the other is declared here");
}

void Checker::warnOfUnusedLabels() {
  BitSet used(function_.labels.size());
  for (const LabelUse& use : function_.labelUses) used.insert(use.label);
  for (const Label* label : function_.labels) {
    if (label->loc && !label->mayBeUnused && !used.contains(label->index))
      diagnostics.warning(Warning::UnusedLabel, label->loc, "label '{}' is never used",
                          show(label->name));
  }
}

}  // namespace dagcc::frontend
