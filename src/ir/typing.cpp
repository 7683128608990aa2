#include "ir/typing.h"

#include <algorithm>

namespace dagcc::ir {
namespace {

// A cast works lane by lane, between these kinds, and makes the lanes wider or narrower.
struct CastRule {
  Op op;
  TypeKind from, to;
  int growth;  // 0 allows any widths.
  std::string_view need;
};

constexpr TypeKind kInt = TypeKind::Integer, kFloat = TypeKind::Float;
constexpr CastRule kCastRules[] = {
    {Op::Trunc, kInt, kInt, -1, "an integer and a narrower integer type"},
    {Op::ZExt, kInt, kInt, 1, "an integer and a wider integer type"},
    {Op::SExt, kInt, kInt, 1, "an integer and a wider integer type"},
    {Op::FPTrunc, kFloat, kFloat, -1, "a float and a narrower float type"},
    {Op::FPExt, kFloat, kFloat, 1, "a float and a wider float type"},
    {Op::FPToSI, kFloat, kInt, 0, "a float and an integer type"},
    {Op::FPToUI, kFloat, kInt, 0, "a float and an integer type"},
    {Op::SIToFP, kInt, kFloat, 0, "an integer and a float type"},
    {Op::UIToFP, kInt, kFloat, 0, "an integer and a float type"},
    {Op::PtrToInt, TypeKind::Pointer, kInt, 0, "a pointer and an integer type"},
    {Op::IntToPtr, kInt, TypeKind::Pointer, 0, "an integer and a pointer type"},
};

class TypeRules {
 public:
  TypeRules(const Module& module, const Function& function, ValueId id)
      : module_(module),
        types_(module.types),
        function_(function),
        value_(function[id]),
        operands_(function.operands(id)) {}

  std::string_view unmet(TypeId returned) const {
    const TypeId type = value_.type;
    switch (value_.op) {
      case Op::FNeg:
      case Op::FAbs:
      case Op::Sqrt: return need(takes({type}) && lane(type) == kFloat, "one float");
      case Op::Abs:
      case Op::Ctlz:
      case Op::Cttz:
      case Op::Ctpop: return need(takes({type}) && lane(type) == kInt, "one integer");
      case Op::Bswap:
        return need(takes({type}) && lane(type) == kInt && types_[type].bits % 16 == 0,
                    "one integer with an even number of bytes");
      case Op::FShl:
      case Op::FShr:
        return need(takes({type, type, type}) && lane(type) == kInt, "three integers of one type");
      case Op::ICmp:
        return need(isComparison() && lane(operand(0)) != kFloat, "two like integers or pointers");
      case Op::FCmp: return need(isComparison() && lane(operand(0)) == kFloat, "two like floats");
      case Op::Bitcast: return need(isBitcast(), "two types of the same size");
      case Op::Select:
        return need(
            takes({operand(0), type, type}) && (operand(0) == kI1 || isMask(operand(0), type)),
            "an i1 and two values of one type");
      case Op::Freeze: return need(takes({type}), "one value");
      case Op::Phi: return need(type != kVoid && allAre(type), "values of its own type");
      case Op::ExtractElement:
        return need(takes({operand(0), integer(1)}) && types_[operand(0)].isVector() &&
                        types_[operand(0)].element == type,
                    "a vector and an integer");
      case Op::InsertElement:
        return need(types_[type].isVector() && takes({type, types_[type].element, integer(2)}),
                    "a vector, an element and an integer");
      case Op::Shuffle:
        return need(isShuffle(), "two like vectors and a constant vector of their lane numbers");
      case Op::Slide:
        return need(types_[type].isVector() && types_[type].bits != 1 && takes({type, type, kI32}),
                    "two like vectors and an i32");
      case Op::ExtractValue:
        return need(takes({operand(0)}) && member(operand(0)) == type, "an aggregate and an index");
      case Op::InsertValue:
        return need(takes({type, member(type)}), "an aggregate, a member and its index");
      case Op::Alloca:
        return need(
            type == kPtr && isSized(value_.typeArgument()) && (takes({}) || takes({integer(0)})),
            "a sized type and at most an integer count");
      case Op::Load: return need(takes({kPtr}) && isSized(type), "a sized type and a pointer");
      case Op::Store:
        return need(type == kVoid && takes({operand(0), kPtr}), "a value and a pointer");
      case Op::Gep: return need(isGep(), "a pointer and integer indices that follow its type");
      case Op::PtrAdd:
        return need(type == kPtr && takes({kPtr, types_.intPtr()}),
                    "a pointer and an offset as wide");
      case Op::Call: return need(isCall(), "a pointer and arguments that match its signature");
      case Op::MemCopy:
      case Op::MemMove:
        return need(type == kVoid && takes({kPtr, kPtr, integer(2)}), "two pointers and a size");
      case Op::MemSet:
        return need(type == kVoid && takes({kPtr, kI8, integer(2)}), "a pointer, an i8 and a size");
      case Op::VaStart:
      case Op::LifetimeStart:
      case Op::LifetimeEnd:
      case Op::StackRestore: return need(type == kVoid && takes({kPtr}), "one pointer");
      case Op::StackSave: return need(type == kPtr && takes({}), "no operand");
      case Op::ScopeDecl:
      case Op::Trap:
      case Op::Jump:
      case Op::Unreachable: return need(type == kVoid && takes({}), "no operand");
      case Op::Branch: return need(takes({kI1}), "an i1");
      case Op::Switch: return need(isSwitch(), "an integer and distinct constants of its type");
      case Op::IndirectBranch:
        return need(operands_.size() > 1 && allAre(kPtr), "an address and labels");
      case Op::Return:
        return need(returned == kVoid ? takes({}) : takes({returned}),
                    "the function's result type");
      default: return is(value_.op, kCast) ? unmetForCast() : unmetForBinary();
    }
  }

 private:
  static std::string_view need(bool isMet, std::string_view what) { return isMet ? "" : what; }

  TypeId operand(size_t i) const {
    return i < operands_.size() ? function_[operands_[i]].type : kVoid;
  }
  // The operand's type if that is an integer, and otherwise one that no operand has.
  TypeId integer(size_t i) const { return types_[operand(i)].isInteger() ? operand(i) : TypeId(); }
  TypeId member(TypeId whole) const {
    const Type& type = types_[whole];
    const bool exists = type.isAggregate() && value_.payload < type.memberCount();
    return exists ? type.member(value_.payload) : TypeId();
  }
  TypeKind lane(TypeId type) const { return types_[types_.scalar(type)].kind; }
  uint64_t lanes(TypeId type) const { return types_[type].isVector() ? types_[type].count : 0; }
  bool isSized(TypeId type) const { return type != kVoid && !types_[type].isOpaque; }
  bool isMask(TypeId mask, TypeId of) const {
    return types_.scalar(mask) == kI1 && lanes(mask) == lanes(of);
  }

  bool takes(std::initializer_list<TypeId> wanted) const {
    return std::ranges::equal(wanted, operands_, {}, {},
                              [&](ValueId id) { return function_[id].type; });
  }
  bool allAre(TypeId wanted) const {
    return std::ranges::all_of(operands_, [&](ValueId id) { return function_[id].type == wanted; });
  }

  std::string_view unmetForBinary() const {
    const bool isOnFloats = isFloatArithmetic(value_.op);
    return need(is(value_.op, kBinary) && takes({value_.type, value_.type}) &&
                    lane(value_.type) == (isOnFloats ? kFloat : kInt),
                isOnFloats ? "two floats of one type" : "two integers of one type");
  }

  std::string_view unmetForCast() const {
    const CastRule& rule = *std::ranges::find(kCastRules, value_.op, &CastRule::op);
    const TypeId from = operand(0);
    const TypeId to = value_.type;
    const int growth = static_cast<int>(types_[to].bits) - static_cast<int>(types_[from].bits);
    return need(takes({from}) && lane(from) == rule.from && lane(to) == rule.to &&
                    lanes(from) == lanes(to) && (rule.growth == 0 || growth * rule.growth > 0),
                rule.need);
  }

  bool isBitcast() const {
    const auto totalBits = [&](TypeId type) {
      return types_[type].bits * std::max<uint64_t>(lanes(type), 1);
    };
    const auto holdsPointers = [&](TypeId type) { return lane(type) == TypeKind::Pointer; };
    return takes({operand(0)}) && totalBits(value_.type) != 0 &&
           totalBits(operand(0)) == totalBits(value_.type) &&
           holdsPointers(operand(0)) == holdsPointers(value_.type);
  }

  bool isComparison() const {
    return takes({operand(0), operand(0)}) && types_[operand(0)].bits != 0 &&
           isMask(value_.type, operand(0)) &&
           has(value_.predicate, kOnIntegers) == (value_.op == Op::ICmp);
  }

  bool isShuffle() const {
    const TypeId source = operand(0);
    if (!takes({source, source, operand(2)}) || lanes(source) == 0 || lanes(value_.type) == 0 ||
        types_.scalar(source) != types_.scalar(value_.type) || types_.scalar(operand(2)) != kI32 ||
        lanes(operand(2)) != lanes(value_.type))
      return false;
    const auto isLaneNumber = [&](ValueId id) {
      const Value& number = function_[id];
      return number.op == Op::Undef ||
             (number.op == Op::Constant && number.payload < 2 * lanes(source));
    };
    const ValueId mask = operands_[2];
    if (function_[mask].op != Op::ConstantVector) return isLaneNumber(mask);
    return std::ranges::all_of(function_.operands(mask), isLaneNumber);
  }

  bool isGep() const {
    TypeId at = value_.typeArgument();
    if (value_.type != kPtr || operand(0) != kPtr || !isSized(at)) return false;
    for (size_t i = 1; i < operands_.size(); ++i) {
      if (!integer(i)) return false;
      if (i == 1) continue;
      const Type& whole = types_[at];
      const auto field = function_.constantBits(operands_[i]);
      if (whole.kind != TypeKind::Struct) {
        if (!whole.element) return false;
      } else if (!field || operand(i) != kI32 || *field >= whole.fields.size()) {
        return false;
      }
      at = whole.member(field.value_or(0));
    }
    return true;
  }

  bool isCall() const {
    const Signature& signature = module_[value_.signature()];
    if (operand(0) != kPtr || value_.type != signature.result.type ||
        operands_.size() != signature.parameters.size() + 1)
      return false;
    for (size_t i = 1; i < operands_.size(); ++i) {
      if (operand(i) != signature.parameters[i - 1].type) return false;
    }
    return true;
  }

  bool isSwitch() const {
    if (!integer(0) || !allAre(operand(0))) return false;
    std::vector<ValueId> cases(operands_.begin() + 1, operands_.end());
    std::ranges::sort(cases);
    return std::ranges::adjacent_find(cases) == cases.end() &&
           std::ranges::all_of(cases, [&](ValueId id) { return function_[id].op == Op::Constant; });
  }

  const Module& module_;
  const Types& types_;
  const Function& function_;
  const Value& value_;
  std::span<const ValueId> operands_;
};

}  // namespace

std::string_view unmetTypeRule(const Module& module, const Function& function, ValueId id,
                               TypeId result) {
  return TypeRules(module, function, id).unmet(result);
}

}  // namespace dagcc::ir
