// Describes the source's types, variables and scopes for -g.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "frontend/ast/ast.h"
#include "frontend/irgen/type_lowering.h"
#include "ir/debug/info.h"

namespace dagcc::frontend {

class DebugInfoEmitter {
 public:
  DebugInfoEmitter(const TranslationUnit& unit, TypeLowering& lower, ir::Module& module)
      : unit_(unit), lower_(lower), info_(*module.debug) {}

  // Describes a variable at file scope. `isEmitted` says whether it has a global.
  void addToFile(const Symbol& symbol, bool isEmitted);
  ir::debug::VariableId variableOf(const Symbol& symbol);

  // A function is described while its body is generated. Each call takes effect from the
  // function's next value on.
  ir::debug::ScopeId beginFunction(const Symbol& symbol, ir::Function& function);
  void endPrologue() { prologueEnd_ = function_->valueCount(); }
  void enterScope(StmtList items);
  void leaveScope();
  // `pointer` is a slot that holds the variable's address.
  void setIndirect(const Symbol& symbol, ir::ValueId pointer) { indirect_[&symbol] = pointer; }
  // `addresses` are those of automatic variables, by symbol.
  void endFunction(std::span<const ir::ValueId> addresses);

 private:
  using SourceType = ir::debug::SourceType;
  using SourceTypeId = ir::debug::SourceTypeId;
  using ScopeId = ir::debug::ScopeId;

  SourceTypeId typeOf(const Type* type);
  SourceTypeId plainTypeOf(const Type* type);
  SourceTypeId tagTypeOf(const Tag& tag);
  SourceTypeId derive(SourceType type);
  void declare(const Symbol& symbol, ScopeId scope);
  void declareAll(StmtList items, ScopeId scope);
  std::string nameOf(Name name) const { return std::string(unit_.names[name]); }

  const TranslationUnit& unit_;
  TypeLowering& lower_;
  ir::debug::Info& info_;
  std::unordered_map<const Type*, SourceTypeId> types_;
  std::unordered_map<const Tag*, SourceTypeId> tags_;
  std::map<std::tuple<SourceType::Kind, std::string, SourceTypeId, uint64_t, bool>, SourceTypeId>
      derived_;
  std::unordered_map<const Symbol*, ir::debug::VariableId> variables_;

  // Of the current function.
  ir::Function* function_ = nullptr;
  std::vector<ScopeId> open_;
  std::vector<std::pair<size_t, ScopeId>> scopeChanges_;  // By the first value in the scope.
  size_t prologueEnd_ = 0;
  std::vector<const Symbol*> locals_;
  std::unordered_map<const Symbol*, ir::ValueId> indirect_;
};

}  // namespace dagcc::frontend
