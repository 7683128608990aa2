// Semantic analysis of initializers (C17 6.7.9). Resolves designators and brace elision, turning an
// initializer list into a tree with the shape of the object.
//
//   int a[2][2] = {1, 2, [1][1] = 4};    becomes    {[0] = {[0] = 1, [1] = 2}, [1] = {[1] = 4}}
#include <algorithm>
#include <cstring>

#include "frontend/check/checker.h"
#include "frontend/check/fold.h"

namespace dagcc::frontend {
namespace {

constexpr uint64_t kMostRepeats = uint64_t{1} << 21;  // For all the range designators of a file.

bool hasParts(const Type* type) { return type->isAggregate() || type->isVector(); }

bool isStringFor(const Type* type, const Expr* value) {
  return value && value->is(ExprKind::String) && type->isArray() && type->element->isInteger();
}

// Whether `value` initializes the whole object, rather than its first scalar by brace elision.
bool initializesWhole(const Type* type, const Expr* value) {
  if (!hasParts(type) || value->isError()) return true;
  if (type->isVector()) return value->type->isVector();
  return type->isRecord() ? value->type->tag == type->tag : isStringFor(type, value);
}

// An aggregate that is being initialized, and its next subobject (C17 6.7.9p17).
struct Aggregate {
  const Type* type;
  Initializer* node;
  uint64_t next = 0;

  const Type* nextType() const {
    return type->isRecord() ? type->tag->members[next].type : type->element;
  }
  void advance() { next = type->is(TypeKind::Union) ? type->tag->members.size() : next + 1; }
  // Also skips unnamed bit-fields.
  bool isExhausted() {
    if (!type->isRecord()) return type->isComplete && next >= type->count;
    const std::vector<Member>& members = type->tag->members;
    while (next < members.size() && members[next].isPadding()) ++next;
    return next >= members.size();
  }
  Initializer& nextNode() const {
    std::vector<Initializer>& parts = node->parts;
    if (type->is(TypeKind::Union) && !parts.empty() && parts[0].index != next) parts.clear();
    if (parts.empty() || parts.back().index < next) return parts.emplace_back(Initializer{next});
    const auto at = std::ranges::lower_bound(parts, next, {}, &Initializer::index);
    return at->index == next ? *at : *parts.insert(at, {next});
  }
};

// From the current object (that of the innermost braces) down to the subobject being initialized.
using Path = std::vector<Aggregate>;

class InitializerResolver {
 public:
  InitializerResolver(Checker& checker, bool isStatic, const Initializer& root)
      : checker_(checker), isStatic_(isStatic), root_(root) {}

  void fill(Initializer& node, const Type* type, const InitializerSyntax& syntax) {
    if (&node == &root_) rootIsUnion_ = type->is(TypeKind::Union);
    node.value = nullptr;
    node.parts.clear();
    if (syntax.value) return fillWithValue(node, type, syntax.value);
    if (syntax.items.empty()) {
      if (checker_.options.standard < Standard::C23)
        checker_.extension(syntax.loc, "an empty initializer before C23");
      return;
    }
    const InitializerSyntax& first = syntax.items.front();
    if (first.designators.empty() && (!hasParts(type) || isStringFor(type, first.value))) {
      if (syntax.items.size() > 1) reportExcess(syntax.items[1], type);
      return fill(node, type, first);
    }
    Path path{{type, &node}};
    for (const InitializerSyntax& item : syntax.items) {
      if (!item.designators.empty()) path.resize(1);
      if (!(item.designators.empty() ? place(path, item) : designate(path, item, 0))) return;
    }
  }

 private:
  void reportExcess(const InitializerSyntax& item, const Type* type) {
    checker_.tolerate(item.loc, fmt::format("too many initializers for {}", checker_.show(type)));
  }

  void fillWithValue(Initializer& node, const Type* type, const Expr* value) {
    if (isStringFor(type, value)) return fillWithString(node, type, value);
    if (type->isArray() && !value->isError() && !literalOf(value, type)) {
      node.value =
          checker_.fail(value->loc, "an array is initialized with a list in braces, not {}",
                        checker_.show(value->type));
      return;
    }
    if (!type->isArray())
      value = checker_.convertAsIfAssigned(value, type, {Purpose::Initializing});
    // GNU C treats a compound literal here as if it were its initializer list.
    if (const Symbol* literal = isStatic_ || type->isArray() ? literalOf(value, type) : nullptr) {
      node.value = literal->initializer->value;
      node.parts = literal->initializer->parts;
      if (isStatic_) makeConstant(node);
      return;
    }
    node.value = value;
    if (isStatic_) makeConstant(node);
  }

  // The compound literal, or `const` aggregate, whose value this is.
  static const Symbol* literalOf(const Expr* value, const Type* type) {
    if (value->is(ExprKind::Shared)) value = value->as<SharedExpr>().operand;
    if (value->is(ExprKind::Read)) value = operandOf(value);
    if (!value->is(ExprKind::CompoundLiteral) && !value->is(ExprKind::Reference)) return nullptr;
    const Symbol* symbol = value->as<SymbolExpr>().symbol;
    const bool isKnown =
        !symbol->name ||
        ((type->isRecord() || type->isVector() || type->isComplex()) && symbol->type->has(kConst));
    return isKnown && symbol->initializer && areCompatibleUnqualified(symbol->type, type) ? symbol
                                                                                          : nullptr;
  }

  void fillWithString(Initializer& node, const Type* type, const Expr* string) {
    const Type* unit = string->type->element;
    node.value = string;
    if (unit->isCharacter() ? !type->element->isCharacter() : unit->kind != type->element->kind) {
      node.value = checker_.fail(string->loc, "cannot initialize {} with a string of {}",
                                 checker_.show(type), checker_.show(unit));
    } else if (type->isComplete && string->type->count - 1 > type->count) {
      checker_.tolerate(string->loc,
                        fmt::format("this string is too long for {}", checker_.show(type)));
    }
  }

  // A complex constant becomes a list of its two parts.
  bool makePairConstant(Initializer& node) {
    const Expr* value = node.value;
    if (value->is(ExprKind::Shared)) value = value->as<SharedExpr>().operand;
    if (value->type->isWide()) {
      const Expr* known = checker_.convert(value, value->type, true);
      if (known->is(ExprKind::WideConstant)) node.value = known;
      return known->is(ExprKind::WideConstant);
    }
    if (!value->is(ExprKind::Builtin) || value->as<BuiltinExpr>().builtin != Primitive::Complex)
      return false;
    const ExprList parts = value->as<BuiltinExpr>().arguments;
    node.value = nullptr;
    node.parts = {{0, parts[0]}, {1, parts[1]}};
    makeConstant(node);
    return true;
  }

  void makeConstant(Initializer& node) {
    for (Initializer& part : node.parts) makeConstant(part);
    const Expr* value = node.value;
    if (!value || value->isError() || value->is(ExprKind::String)) return;
    if (value->type->isPair() && makePairConstant(node)) return;
    if (const ConstantExpr* constant = asConstant(value); constant && !constant->formula) return;
    const auto known = value->type->isScalar() ? evaluate(value) : std::nullopt;
    if (const auto labels = known || value->type->size > checker_.unit.target.wordBytes
                                ? std::nullopt
                                : evaluateLabelDifference(value)) {
      node.value = checker_.make<AddressExpr>(
          Expr{.kind = ExprKind::AddressConstant, .loc = value->loc, .type = value->type},
          labels->first.base, labels->first.bits - labels->second.bits, labels->second.base);
    } else if (!known) {
      node.value = checker_.fail(value->loc, "the initializer of a static object must be constant");
    } else if (known->base) {
      node.value = checker_.make<AddressExpr>(
          Expr{.kind = ExprKind::AddressConstant, .loc = value->loc, .type = value->type},
          known->base, known->bits);
    } else {
      node.value = checker_.constant(value->type, known->bits, value->loc);
    }
  }

  // Enters the next subobject, to initialize its own members or elements.
  void descend(Path& path) {
    const Type* type = path.back().nextType();
    Initializer& node = path.back().nextNode();
    const Expr* earlier = std::exchange(node.value, nullptr);
    if (isStringFor(type, earlier)) splitString(node, type, earlier->as<StringExpr>());
    path.push_back({type, &node});
  }

  // Splits a string initializer into characters, so that a designator can override some of them.
  void splitString(Initializer& node, const Type* array, const StringExpr& string) {
    const Type* unit = array->element;
    for (uint64_t i = 0; i < string.type->count && (!array->isComplete || i < array->count); ++i) {
      uint64_t bits = 0;
      std::memcpy(&bits, string.bytes.data() + i * unit->size, unit->size);
      node.parts.push_back(
          {i, checker_.constant(unit, foldConversion(unit, unit, bits), string.loc)});
    }
  }

  // Initializes the next subobject that can take `item`. This and the methods below return whether
  // the rest of the list should be processed.
  bool place(Path& path, const InitializerSyntax& item) {
    while (true) {
      if (path.back().isExhausted()) {
        if (path.size() == 1) {
          if (!std::exchange(hasReportedExcess_, true)) reportExcess(item, path[0].type);
          return true;
        }
        path.pop_back();
        path.back().advance();
      } else if (!checkFlexible(path.back(), item.loc)) {
        return false;
      } else if (item.value && !initializesWhole(path.back().nextType(), item.value)) {
        if (path.back().nextType()->size == 0 && path.back().nextType()->isComplete) {
          reportExcess(item, path.back().nextType());
          path.back().advance();
          return true;
        }
        descend(path);
      } else {
        fill(path.back().nextNode(), path.back().nextType(), item);
        path.back().advance();
        return true;
      }
    }
  }

  bool checkFlexible(const Aggregate& aggregate, SourceLoc loc) {
    if (aggregate.nextType()->isComplete) return true;
    const bool isInRootUnion = rootIsUnion_ && aggregate.node == root_.parts.data();
    if (isStatic_ && (aggregate.node == &root_ || isInRootUnion)) {
      checker_.extension(loc, "initializing a flexible array member");
      return true;
    }
    checker_.diagnostics.error(
        loc, "a flexible array member can be initialized only at the end of a static object");
    return false;
  }

  // Follows the item's designators from the one at `position`, and places it.
  bool designate(Path& path, const InitializerSyntax& item, size_t position) {
    if (position == item.designators.size()) return place(path, item);
    const Designator& designator = item.designators[position];
    if (position > 0) {
      if (!checkFlexible(path.back(), designator.loc)) return false;
      descend(path);
    }
    if (path.back().type->isError()) return false;
    if (designator.member)
      return seekMember(path, designator) && designate(path, item, position + 1);
    if (!checkIndices(path.back().type, designator)) return false;
    const size_t depth = path.size();
    const unsigned errors = checker_.diagnostics.errorCount();
    for (uint64_t i = designator.first; i <= designator.last; ++i) {
      path.resize(depth);
      path.back().next = i;
      if (!designate(path, item, position + 1) || checker_.diagnostics.errorCount() != errors)
        return false;
    }
    return true;
  }

  bool seekMember(Path& path, const Designator& designator) {
    const Type* type = path.back().type;
    SmallVector<const Member*> steps;
    if (type->isRecord()) steps = findMember(*type->tag, designator.member);
    if (steps.empty()) {
      checker_.diagnostics.error(designator.loc, "no member named '{}' in {}",
                                 checker_.show(designator.member), checker_.show(type));
    }
    for (const Member* step : steps) {
      path.back().next = step->index;
      if (step != steps.back()) descend(path);
    }
    return !steps.empty();
  }

  bool checkIndices(const Type* type, const Designator& designator) {
    Diagnostics& diagnostics = checker_.diagnostics;
    if (!type->isArray()) {
      diagnostics.error(designator.loc, "an index cannot designate a part of {}",
                        checker_.show(type));
    } else if (designator.last < designator.first) {
      diagnostics.error(designator.loc, "this range of indices is empty");
    } else if (designator.last >= (type->isComplete ? type->count : mostElements(type))) {
      diagnostics.error(designator.loc, "index {} is outside {}",
                        static_cast<int64_t>(designator.last), checker_.show(type));
    } else if (designator.last - designator.first > kMostRepeats - checker_.repeatsByRanges) {
      diagnostics.error(designator.loc, "ranges may designate at most {} elements in all",
                        kMostRepeats);
    } else {
      checker_.repeatsByRanges += designator.last - designator.first;
      return true;
    }
    return false;
  }

  uint64_t mostElements(const Type* array) const {
    return checker_.largestObjectSize() / std::max<uint64_t>(array->element->size, 1);
  }

  Checker& checker_;
  bool isStatic_;
  const Initializer& root_;
  bool rootIsUnion_ = false;
  bool hasReportedExcess_ = false;
};

}  // namespace

void Checker::initialize(Symbol& variable, const InitializerSyntax& syntax) {
  const Type* type = variable.type;
  if (type->isError()) return;
  if (type->hasVariableSize) {
    diagnostics.error(syntax.loc, "a variable-length array cannot be initialized");
    return;
  }
  if (!type->isComplete && !type->isArray()) {
    variable.type = fail(variable.loc, "cannot initialize incomplete type {}", show(type))->type;
    return;
  }
  Initializer& root = unit.initializers.emplace_back();
  InitializerResolver(*this, variable.isStatic || variable.isConstexpr, root)
      .fill(root, type, syntax);
  variable.initializer = &root;
  if (variable.isConstexpr) checkConstexpr(variable, syntax);
  if (type->isComplete) return;
  const uint64_t count = root.value           ? root.value->type->count
                         : root.parts.empty() ? 0
                                              : root.parts.back().index + 1;
  variable.type = types.arrayOf(type->element, count);
}

const Expr* Checker::compoundLiteral(const Type* type, const InitializerSyntax& syntax,
                                     SourceLoc loc) {
  Symbol* literal = newSymbol(SymbolKind::Variable, {}, loc, type);
  literal->isStatic = !currentFunction() && prototypeDepth == 0;
  literal->isDefined = true;
  initialize(*literal, syntax);
  if (!literal->initializer) return poison(loc);
  return make<SymbolExpr>(
      Expr{.kind = literal->isStatic ? ExprKind::Reference : ExprKind::CompoundLiteral,
           .isLvalue = true,
           .loc = loc,
           .type = literal->type},
      literal);
}

}  // namespace dagcc::frontend
