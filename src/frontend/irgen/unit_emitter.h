// From a checked translation unit to an IR module: which globals exist, and under what names.
//
// Emission starts from the definitions that other files can see, and follows references, so unused
// static functions and unused declarations cost nothing. What has no name in C is named after the
// global that owns it, so that editing one function renames nothing in another.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "frontend/irgen/abi.h"
#include "frontend/irgen/debug_info.h"
#include "frontend/irgen/type_lowering.h"
#include "frontend/translate.h"

namespace dagcc::frontend {

// The bytes of a static object, and an IR type of their shape.
struct Image {
  ir::TypeId type;
  ir::Initializer contents;
};

class UnitEmitter {
 public:
  UnitEmitter(const TranslationUnit& unit, const LanguageOptions& options, ir::Module& module,
              Diagnostics& diagnostics);
  void emit();

  ir::GlobalId global(const Symbol& symbol);
  // The same, but for an inline wrapper, whose address is that of what it wraps.
  ir::GlobalId callee(const Symbol& symbol);
  // One of the run-time library, which the source does not declare.
  ir::GlobalId routine(std::string_view name, ir::SignatureId signature);
  ir::GlobalId string(const StringExpr& literal);
  // A private constant from which a local variable is initialized.
  ir::GlobalId constantImage(const Symbol& variable);

  const TranslationUnit& unit;
  const LanguageOptions& options;
  ir::Module& module;
  Diagnostics& diagnostics;
  TypeLowering lower;
  Abi abi;
  std::optional<DebugInfoEmitter> debug;  // Under -g.
  // Beside the tree, for whichever function is being emitted.
  std::vector<ir::ValueId> addresses;     // Of automatic variables, by symbol.
  std::vector<ir::ValueId> sharedValues;  // By the index of a SharedExpr.

 private:
  void findWrappers();
  Name nameOf(const Symbol& symbol);
  Name freshName(const std::string& stem, bool isAlwaysNumbered);
  ir::Linkage linkageOf(const Symbol& symbol) const;
  void describe(const Symbol& symbol, ir::Global& global);
  void define(const Symbol& symbol);
  ir::GlobalId addConstant(const std::string& stem, Image image, uint64_t align, SourceLoc loc);

  // symbol_attributes.cpp
  const Symbol* definitionNamed(Name assemblyName);
  void defineAlias(const Symbol& symbol, ir::Global& global);
  void addToStartupArray(std::string_view section, std::optional<uint16_t> priority,
                         ir::GlobalId function);
  void announce(const Symbol& symbol, ir::GlobalId id);

  // static_data.cpp
  Image imageOf(const Type* type, const Initializer* initializer);
  Image scalarImage(const Expr* value);
  Image stringImage(const Type* array, const StringExpr& literal);
  Image arrayImage(const Type* type, const Initializer& initializer);
  Image recordImage(const Type* type, const Initializer& initializer);
  Image assemble(std::vector<std::pair<uint64_t, Image>> pieces, uint64_t size);

  std::vector<ir::GlobalId> globals_;  // By symbol; none until it is first needed.
  std::vector<const Symbol*> worklist_;
  // Inline-only definitions that share their assembly name with another symbol, and that symbol.
  std::unordered_map<const Symbol*, const Symbol*> wrapped_;
  std::unordered_map<Name, const Symbol*> definitionsByName_;  // Made when first needed.
  std::unordered_set<ir::GlobalId> onlyWeaklyReferenced_;
  std::string_view owner_;  // The name of the global being defined.
  std::map<std::pair<std::string_view, uint64_t>, ir::GlobalId> ownersStrings_;
  std::unordered_map<std::string, unsigned> ownersNameCounts_;
};

// The bits of a constant as the IR holds them.
uint64_t irBitsOf(const ConstantExpr& constant);
// The literal, if the value is the address of its first character.
const StringExpr* stringPointedTo(const Expr* value);

}  // namespace dagcc::frontend
