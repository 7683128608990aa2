// The grammar of function bodies. Types are checked here only as far as building an instruction
// needs; the verifier does the rest.
#include <algorithm>
#include <bit>

#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/text/atomics.h"
#include "ir/text/intrinsics.h"
#include "ir/text/local_scope.h"
#include "ir/text/parser.h"
#include "support/bits.h"

namespace dagcc::ir::text {
namespace {

// Whether the back end can match each constraint with its argument or its part of the result.
bool fitsConstraints(const Types& types, const Signature& signature, const InlineAsm& statement) {
  const Type& result = types[signature.result.type];
  std::vector<TypeId> results = result.fields;
  if (result.kind != TypeKind::Struct && signature.result.type != kVoid)
    results = {signature.result.type};
  const auto isInRegisters = [&](TypeId type) { return !types[type].isAggregate(); };
  std::vector<TypeId> outputs;  // None for one in memory.
  size_t nextResult = 0, nextArgument = 0;
  for (const AsmConstraint& constraint : parseConstraints(statement.constraints)) {
    if (constraint.isResult() && nextResult == results.size()) return false;
    if (constraint.kind == AsmConstraint::Output)
      outputs.push_back(constraint.isIndirect ? TypeId() : results[nextResult++]);
    if (!constraint.isArgument()) continue;
    if (nextArgument == signature.parameters.size()) return false;
    const TypeId given = signature.parameters[nextArgument++].type;
    const std::optional<unsigned> tied = constraint.tiedTo;
    if (!isInRegisters(given) || (tied && (*tied >= outputs.size() || outputs[*tied] != given)))
      return false;
  }
  return nextResult == results.size() && nextArgument == signature.parameters.size() &&
         std::ranges::all_of(results, isInRegisters);
}

class BodyReader {
 public:
  BodyReader(Parser& parser, GlobalId id, Function& function)
      : parser_(parser),
        id_(id),
        types_(parser.types),
        function_(function),
        build_(function),
        scope_(parser, function) {}

  void read(const Signature& signature, std::span<const Token> arguments) {
    for (size_t i = 0; i < arguments.size(); ++i)
      scope_.defineValue(arguments[i],
                         function_.addArgument(signature.parameters[i].type, {}, arguments[i].loc));
    parser_.expect("{");
    do {
      block();
    } while (!parser_.accept("}"));
    scope_.finish();
    function_.dropScopes(~declaredScopes_);
    for (const Phi& phi : phis_) matchToEdges(phi);
    for (const auto& [id, expected, probability] : std::exchange(parser_.expectations, {}))
      applyExpectation(id, expected, probability);
  }

  bool forbidsTailCalls = false;

 private:
  // A phi's operands are in written order until all edges are known.
  struct Phi {
    ValueId id;
    std::vector<BlockId> sources;
  };

  void block() {
    const BlockId id =
        scope_.defineBlock(parser_.sees(TokenKind::Label) ? parser_.take() : parser_.peek());
    build_.moveToEnd(id);
    do {
      if (parser_.sees("}") || parser_.sees(TokenKind::Label))
        parser_.failExpecting("a terminator such as 'br' or 'ret'");
      instruction();
    } while (!function_[id].last || !is(function_[function_[id].last].op, kTerminator));
  }

  void instruction() {
    const Token& name = parser_.peek();
    const bool isNamed = name.kind == TokenKind::Local;
    if (isNamed) {
      parser_.take();
      parser_.expect("=");
    }
    build_.loc = name.loc;
    const ValueId id = operation();
    const bool hasValue = id && function_[id].type != kVoid;
    if (isNamed && !hasValue) parser_.fail(name.loc, "this instruction has no result to name");
    if (hasValue) scope_.defineValue(name, id);
    while (parser_.accept(",")) attachment(id);
  }

  // Returns whether another operand follows, and takes its comma.
  bool acceptOperandComma() {
    const Token& next = parser_.peek(1);
    return next.kind != TokenKind::Metadata && next.spelling != "align" && parser_.accept(",");
  }

  void attachment(ValueId id) {
    const Op op = id ? function_[id].op : Op::Undef;
    const bool isAccess = op == Op::Load || op == Op::Store;
    if ((isAccess || op == Op::Alloca) && parser_.accept("align")) {
      function_[id].alignLog2 = floorLog2(parser_.alignment());
    } else if (isAccess && parser_.accept("!tbaa")) {
      function_[id].payload = parser_.aliasTag().index;
    } else if (isAccess && parser_.accept("!alias.scope")) {
      function_.setScopes(id, {scopeSet(), function_.scopesOf(id).notBasedOn});
    } else if (isAccess && parser_.accept("!noalias")) {
      function_.setScopes(id, {function_.scopesOf(id).basedOn, scopeSet()});
    } else if (is(op, kTerminator) && parser_.accept("!prof")) {
      branchWeights(function_[id].block);
    } else {
      parser_.expect(TokenKind::Metadata, "metadata");
      if (parser_.accept("!")) return parser_.skipBalanced();
      parser_.expect(TokenKind::Metadata, "a metadata node");
    }
  }

  ScopeSet scopeSet() {
    ScopeSet set = 0;
    for (const std::string_view node : parser_.scopeList()) {
      const auto [entry, isNew] = aliasScopes_.try_emplace(node);
      if (isNew) entry->second = function_.addScope();
      if (entry->second) set |= ScopeSet{1} << *entry->second;
    }
    return set;
  }

  ValueId scopeDeclaration() {
    parser_.expect("(");
    parser_.expect("metadata");
    const ScopeSet scope = scopeSet();
    parser_.expect(")");
    callAttributes({});
    if (!std::has_single_bit(scope)) return {};
    declaredScopes_ |= scope;
    return build_.add({.op = Op::ScopeDecl, .payload = floorLog2(scope)}, {});
  }

  void branchWeights(BlockId block) {
    const SourceLoc loc = parser_.peek().loc;
    const std::vector<uint32_t> weights = parser_.branchWeights();
    const size_t count = function_[block].succs.size();
    if (!weights.empty() && weights.size() != count)
      parser_.fail(loc, "there are {} branch weights for {} successors", weights.size(), count);
    function_.setWeights(block, weights);
  }

  // Weights the branches that test the result of `llvm.expect`, or its comparison with a constant.
  void applyExpectation(ValueId id, uint64_t expected, double probability) {
    for (const Use use : function_.uses(id)) {
      const Value& user = function_[use.user];
      if ((user.op == Op::Branch || user.op == Op::Switch) && function_[user.block].weights.empty())
        expectOperand(function_, use.user, expected, probability);
      if (user.op != Op::ICmp || function_[id].op == Op::ICmp) continue;
      if (const auto bound = function_.constantBits(function_.operand(use.user, 1))) {
        const bool holds = foldCompare(user.predicate, function_.typeOf(id).bits, expected, *bound);
        applyExpectation(use.user, holds ? 1 : 0, probability);
      }
    }
  }

  ValueId value(TypeId type) {
    if (parser_.sees(TokenKind::Local)) return scope_.useValue(parser_.take(), type);
    return materialize(parser_.constant(type));
  }
  ValueId typedValue() { return value(parser_.valueType()); }
  ValueId nextTypedValue() {
    parser_.expect(",");
    return typedValue();
  }
  BlockId label() {
    parser_.expect("label");
    return scope_.useBlock(parser_.expect(TokenKind::Local, "a block"));
  }
  BlockId nextLabel() {
    parser_.expect(",");
    return label();
  }
  TypeId typeOf(ValueId id) const { return function_[id].type; }

  // What is not a leaf becomes instructions.
  ValueId materialize(const Constant& constant) {
    SmallVector<ValueId> members;
    for (const Constant& member : constant.members) members.push_back(materialize(member));
    for (const char byte : constant.bytes) members.push_back(function_.constant(kI8, byte));
    switch (constant.kind) {
      case Constant::Zero:
      case Constant::Scalar: return function_.constant(constant.type, constant.bits);
      case Constant::Undef: return function_.undef(constant.type);
      case Constant::SizeOf: return function_.sizeOf(constant.measured);
      case Constant::Expression:
        return build_.add({.op = constant.op, .type = constant.type}, members);
      case Constant::Address: {
        ValueId address = function_.global(constant.base);
        if (constant.bits != 0)
          address = build_.ptrAdd(address, function_.constant(types_.intPtr(), constant.bits), 0);
        return constant.type == kPtr ? address : build_.cast(Op::PtrToInt, address, constant.type);
      }
      default: return assemble(constant.type, members);
    }
  }

  ValueId assemble(TypeId type, std::span<const ValueId> members) {
    const bool isVector = types_[type].isVector();
    const auto isPlain = [&](ValueId id) {
      return function_[id].op == Op::Constant || function_[id].op == Op::Undef;
    };
    if (isVector && std::ranges::all_of(members, isPlain))
      return function_.constantVector(type, members);
    ValueId whole = function_.undef(type);
    for (unsigned i = 0; i < members.size(); ++i) {
      whole = isVector ? build_.insertElement(whole, members[i], function_.constant(kI32, i))
                       : build_.insertValue(whole, members[i], i);
    }
    return whole;
  }

  ValueId operation() {
    if (parser_.accept("tail")) {
      parser_.expect("call");
      return call(kTailCall);
    }
    if (parser_.accept("notail")) forbidsTailCalls = true;
    if (seesAtomic(parser_)) return readAtomic(parser_, build_, [&] { return typedValue(); });
    const Token& word = parser_.expect(TokenKind::Word, "an instruction");
    if (word.spelling == "frem") return remainderOfFloats();
    const auto op = findOp(word.spelling);
    if (!op) parser_.refuse(word, "the instruction");
    const Flags flags = parser_.flags(*op);
    const ValueId id = operationAfterFlags(*op);
    if (flags != 0) function_[id].flags |= flags;
    return id;
  }

  ValueId operationAfterFlags(Op op) {
    switch (op) {
      case Op::ICmp:
      case Op::FCmp: return compare(op);
      case Op::Phi: return phi();
      case Op::Call: return call(0);
      case Op::Alloca: return allocation();
      case Op::Load: {
        const TypeId type = parser_.sizedType();
        return build_.load(type, nextTypedValue(), {types_[type].align});
      }
      case Op::Gep: return address();
      case Op::Jump: return branch();
      case Op::Switch: return switchOn();
      case Op::IndirectBranch: return indirectBranch();
      case Op::Return: return build_.ret(parser_.accept("void") ? ValueId() : typedValue());
      case Op::Unreachable: return build_.unreachable();
      default: return operationOn(op, typedValue());
    }
  }

  ValueId operationOn(Op op, ValueId first) {
    if (op == Op::FNeg || op == Op::Freeze) return build_.unary(op, first);
    if (op == Op::ExtractValue) return extractMember(first);
    if (is(op, kCast)) {
      parser_.expect("to");
      return build_.cast(op, first, parser_.valueType());
    }
    parser_.expect(",");
    if (is(op, kBinary)) return build_.binary(op, first, value(typeOf(first)));
    const ValueId second = typedValue();
    if (op == Op::Store) return build_.store(first, second, {function_.typeOf(first).align});
    if (op == Op::InsertValue) return insertMember(first, second);
    const TypeId lane = types_.scalar(typeOf(first));
    if (op == Op::ExtractElement) return build_.add({.op = op, .type = lane}, {first, second});
    const ValueId third = nextTypedValue();
    if (op == Op::Select) return build_.select(first, second, third);
    if (op == Op::InsertElement) return build_.insertElement(first, second, third);
    if (!function_.typeOf(first).isVector())
      parser_.fail(build_.loc, "'shufflevector' needs vectors");
    return build_.add({.op = op, .type = types_.withScalar(typeOf(third), lane)},
                      {first, second, third});
  }

  ValueId compare(Op op) {
    const bool isOnIntegers = op == Op::ICmp;
    for (unsigned code = 0; code <= static_cast<unsigned>(Predicate::SLe); ++code) {
      const auto predicate = static_cast<Predicate>(code);
      const unsigned outcomes = code % kOnIntegers;
      if (has(predicate, kOnIntegers) != isOnIntegers) continue;
      if (isOnIntegers && (outcomes == 0 || outcomes > (kIfLess | kIfGreater))) continue;
      if (!parser_.sees(TokenKind::Word) || !parser_.accept(name(predicate))) continue;
      const ValueId left = typedValue();
      parser_.expect(",");
      return build_.compare(predicate, left, value(typeOf(left)));
    }
    parser_.failExpecting("a condition");
  }

  unsigned memberIndex(ValueId aggregate) {
    const SourceLoc loc = parser_.peek().loc;
    const uint64_t index = parser_.number();
    const Type& type = function_.typeOf(aggregate);
    if (!type.isAggregate() || index >= type.memberCount())
      parser_.fail(loc, "there is no such member");
    return index;
  }

  ValueId extractMember(ValueId aggregate) {
    parser_.expect(",");
    do {
      aggregate = build_.extractValue(aggregate, memberIndex(aggregate));
    } while (acceptOperandComma());
    return aggregate;
  }

  ValueId insertMember(ValueId aggregate, ValueId member) {
    const Parser::Nesting nesting(parser_);
    parser_.expect(",");
    const unsigned index = memberIndex(aggregate);
    if (parser_.sees(",") && parser_.peek(1).kind == TokenKind::Integer)
      member = insertMember(build_.extractValue(aggregate, index), member);
    return build_.insertValue(aggregate, member, index);
  }

  ValueId allocation() {
    const TypeId type = parser_.sizedType();
    ValueId count = acceptOperandComma() ? typedValue() : ValueId();
    if (!count && build_.block() != function_.entry())
      count = function_.constant(types_.intPtr(), 1);
    return build_.allocate(type, types_[type].align, count);
  }

  ValueId address() {
    const TypeId type = parser_.sizedType();
    const ValueId base = nextTypedValue();
    SmallVector<ValueId> indices;
    while (acceptOperandComma()) indices.push_back(typedValue());
    if (type == kI8 && indices.size() == 1 && typeOf(indices[0]) == types_.intPtr())
      return build_.ptrAdd(base, indices[0], 0);
    return build_.gep(type, base, indices, 0);
  }

  ValueId branch() {
    if (parser_.sees("label")) return build_.jump(label());
    const ValueId condition = typedValue();
    const BlockId ifTrue = nextLabel();
    return build_.branch(condition, ifTrue, nextLabel());
  }

  ValueId switchOn() {
    const ValueId tested = typedValue();
    const ValueId id = build_.switchOn(tested, nextLabel());
    for (parser_.expect("["); !parser_.accept("]");) {
      const Constant match = parser_.typedConstant();
      if (match.type != typeOf(tested) || match.kind != Constant::Scalar)
        parser_.fail(match.loc, "a case must be a number of the tested value's type");
      build_.addCase(id, match.bits, nextLabel());
    }
    return id;
  }

  // Two labels may lead to one block. The second edge gets a label that nothing else names.
  ValueId indirectBranch() {
    const ValueId id = build_.add({.op = Op::IndirectBranch}, {typedValue()});
    std::unordered_map<BlockId, unsigned> mentions;
    parser_.expect(",");
    parser_.expect("[");
    parser_.list("]", [&] {
      const Token& name = parser_.peek(1);
      const BlockId target = label();
      function_.addEdge(build_.block(), target);
      function_.addOperand(id, function_.global(parser_.labelFor(id_, name, mentions[target]++)));
    });
    return id;
  }

  ValueId phi() {
    const BlockId block = build_.block();
    const SourceLoc loc = build_.loc;
    if (block == function_.entry()) parser_.fail(loc, "the entry block cannot have a phi");
    Phi parsed{build_.add({.op = Op::Phi, .type = parser_.valueType()}, {})};
    // Constants that take instructions go where they dominate every edge.
    build_.moveBefore(function_.terminator(function_.entry()));
    for (bool hasMore = parser_.sees("["); hasMore; hasMore = acceptOperandComma()) {
      parser_.expect("[");
      function_.addOperand(parsed.id, value(typeOf(parsed.id)));
      parser_.expect(",");
      parsed.sources.push_back(scope_.useBlock(parser_.expect(TokenKind::Local, "a block")));
      parser_.expect("]");
    }
    build_.moveToEnd(block);
    build_.loc = loc;
    return phis_.emplace_back(std::move(parsed)).id;
  }

  void matchToEdges(const Phi& phi) {
    const SourceLoc loc = function_[phi.id].loc;
    const auto& preds = function_[function_[phi.id].block].preds;
    if (phi.sources.size() != preds.size())
      parser_.fail(loc, "this phi has {} values, but its block has {} incoming edges",
                   phi.sources.size(), preds.size());
    std::unordered_map<BlockId, ValueId> incoming;
    for (unsigned i = 0; i < preds.size(); ++i) {
      const ValueId given = function_.operand(phi.id, i);
      const ValueId first = incoming.emplace(phi.sources[i], given).first->second;
      // Each mention of a constant expression has made instructions of its own.
      const bool isMaterialized =
          !function_[given].name && function_[given].block == function_.entry();
      if (first != given && !isMaterialized)
        parser_.fail(loc, "this phi has two different values for one block");
    }
    for (unsigned i = 0; i < preds.size(); ++i) {
      const auto found = incoming.find(preds[i]);
      if (found == incoming.end())
        parser_.fail(loc, "this phi's blocks are not the predecessors of its own");
      function_.setOperand(phi.id, i, found->second);
    }
  }

  ValueId remainderOfFloats() {
    parser_.flags(Op::FDiv);
    const ValueId left = typedValue();
    parser_.expect(",");
    const ValueId operands[] = {left, value(typeOf(left))};
    return callMathLibrary(parser_, build_, "fmod", operands);
  }

  ValueId inlineAsm() {
    const bool hasSideEffects = parser_.accept("sideeffect");
    const std::string text = parser_.expect(TokenKind::String, "a template").content();
    parser_.expect(",");
    const InlineAsm parsed{text, parser_.expect(TokenKind::String, "constraints").content(),
                           hasSideEffects};
    return function_.leaf(Op::InlineAsm, kPtr, parser_.module.inlineAsm(parsed).index);
  }

  // An attribute such as `noinline` on one call is applied to the callee, and so to all its calls.
  void callAttributes(ValueId callee) {
    FunctionAttributes attributes;
    parser_.functionAttributes(attributes);
    if (callee && function_[callee].op == Op::Global) {
      Global& called = parser_.module[function_[callee].global()];
      if (called.isFunction())
        called.attributes |= attributes.flags & (kNoBuiltin | kNoInline | kReturnsTwice);
    } else if ((attributes.flags & kReturnsTwice) != 0) {
      parser_.fail(build_.loc, "'returns_twice' on a call through a pointer is not supported");
    }
  }

  // Gives no value for an intrinsic that is only a hint.
  ValueId call(Flags flags) {
    parser_.flags(Op::Call);
    Signature signature{.result = parser_.result()};
    if (parser_.accept("(")) {
      parser_.list(")", [&] {
        signature.isVariadic = parser_.accept("...");
        if (signature.isVariadic) return;
        parser_.valueType();
        ++signature.namedCount;
      });
    }
    const Token& name = parser_.peek();
    const bool isIntrinsic = name.kind == TokenKind::Global && name.content().starts_with("llvm.");
    if (isIntrinsic) parser_.take();
    if (isIntrinsic && name.content() == fmt::format("llvm.{}", info(Op::ScopeDecl).name))
      return scopeDeclaration();
    if (isIntrinsic && isOnlyHint(name.content())) {
      parser_.skipBalanced();
      callAttributes({});
      if (parser_.sees("[")) parser_.skipBalanced();
      return {};
    }
    const bool isAsm = parser_.accept("asm");
    const ValueId callee = isIntrinsic ? ValueId() : isAsm ? inlineAsm() : value(kPtr);
    SmallVector<ValueId, 8> arguments;
    parser_.expect("(");
    parser_.list(")", [&] {
      arguments.push_back(value(signature.parameters.emplace_back(parser_.parameter()).type));
    });
    if (parser_.accept(kLandingPad)) flags |= kHasLandingPad;
    callAttributes(callee);
    if (isAsm && !fitsConstraints(types_, signature, parser_.module[function_[callee].inlineAsm()]))
      parser_.fail(name.loc, "these constraints are not supported, or do not fit the operands");
    if (arguments.size() < signature.namedCount)
      parser_.fail(name.loc, "this call has too few arguments");
    if (isIntrinsic) return buildIntrinsic(parser_, build_, {name, signature, arguments});
    const ValueId id =
        build_.call(parser_.module, parser_.intern(std::move(signature)), callee, arguments);
    function_[id].flags = isAsm ? 0 : flags;
    return id;
  }

  Parser& parser_;
  GlobalId id_;
  Types& types_;
  Function& function_;
  Builder build_;
  LocalScope scope_;
  std::vector<Phi> phis_;
  std::unordered_map<std::string_view, std::optional<unsigned>> aliasScopes_;  // By their nodes.
  ScopeSet declaredScopes_ = 0;
};

}  // namespace

void readBody(Parser& parser, GlobalId id, std::span<const Token> arguments) {
  Global& global = parser.module[id];
  global.body = std::make_unique<Function>(parser.types);
  BodyReader reader(parser, id, *global.body);
  reader.read(parser.module[global.signature], arguments);
  if (reader.forbidsTailCalls)
    global.disabledPasses.insert(global.disabledPasses.end(), {"tail-calls", "tail-recursion"});
}

}  // namespace dagcc::ir::text
