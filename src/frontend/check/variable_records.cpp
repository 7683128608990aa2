// GNU C's structs and unions with members of variable size. Where the type is defined, hidden
// variables get its size and the offsets that are not constant.
//
//     struct { char a[n]; int b, c; }    =>    base = (n + 3) & -4; b is at base, c at base + 4
#include <algorithm>

#include "frontend/ast/exposures.h"
#include "frontend/check/checker.h"
#include "frontend/check/record_layout.h"

namespace dagcc::frontend {
namespace {

class VariableLayout {
 public:
  VariableLayout(Checker& checker, Tag& tag, const LayoutRequest& request)
      : checker_(checker), tag_(tag), request_(request) {}

  void run() {
    const Expr* size = number(0);
    for (Member& member : tag_.members) {
      if (tag_.kind == TagKind::Struct) {
        size = place(member);
      } else {
        size = save(larger(size, place(member)));
        startAt(nullptr, kAnyAlign);
      }
    }
    const uint64_t align = std::max(tag_.memberAlign, request_.align);
    TypeTable& types = checker_.types;
    const Type* chunk = types.aligned(types.arrayOf(types[TypeKind::Char], align), align);
    const Symbol* length =
        variableWith(apply(Operator::Divide, roundUp(size, align), number(align)));
    TypeTable::completeRecord(tag_, 0, align);
    for (Type* variant : tag_.variants) {
      variant->hasVariableSize = variant->isVariablyModified = variant->mayAlias = true;
      variant->element = chunk;
      variant->length = length;
    }
  }

 private:
  static constexpr uint64_t kAnyAlign = uint64_t{1} << 62;

  const Expr* number(uint64_t value) {
    return checker_.constant(checker_.types.sizeType(), value, tag_.loc);
  }
  const Expr* apply(Operator op, const Expr* a, const Expr* b) {
    return checker_.binary(op, a, b, tag_.loc);
  }
  const Expr* roundUp(const Expr* bytes, uint64_t align) {
    const Expr* mask = checker_.unary(Operator::Negate, number(align), tag_.loc);
    return apply(Operator::And, apply(Operator::Add, bytes, number(align - 1)), mask);
  }
  const Expr* larger(const Expr* a, const Expr* b) {
    return checker_.conditional(apply(Operator::Greater, a, b), a, b, tag_.loc);
  }

  const Symbol* variableWith(const Expr* value) {
    const Symbol* variable = checker_.newSymbol(
        SymbolKind::Variable, checker_.unit.names.intern("vla.offset"), tag_.loc, value->type);
    checker_.pendingVlaSizes.push_back(
        checker_.assign(checker_.reference(variable, tag_.loc), value, tag_.loc));
    return variable;
  }
  const Expr* save(const Expr* value) { return checker_.reference(variableWith(value), tag_.loc); }

  void startAt(const Expr* offset, uint64_t knownAlign) {
    base_ = offset ? variableWith(offset) : nullptr;
    baseAlign_ = knownAlign;
    next_ = {};
  }
  const Expr* end() {
    const Expr* own = number(next_.end());
    return base_ ? apply(Operator::Add, checker_.reference(base_, tag_.loc), own) : own;
  }

  // Returns the offset at which the member ends.
  const Expr* place(Member& member) {
    Position trial = next_;
    const uint64_t align = placeMember(member, trial, request_);
    if (align > baseAlign_ && member.isBitField)
      checker_.fail(
          member.loc,
          "a bit-field that is more aligned than the variable member before it is not supported");
    if (align > baseAlign_) startAt(roundUp(end(), align), align);
    placeMember(member, next_, request_);
    member.index = &member - tag_.members.data();
    member.base = base_;
    member.baseAlign = baseAlign_;
    member.runBegin = member.offset;
    member.runEnd = next_.end();
    if (!member.isPadding() || checker_.unit.target.unnamedBitFieldsAlign)
      tag_.memberAlign = std::max(tag_.memberAlign, align);
    if (!member.type->hasVariableSize) return end();

    next_ = {member.offset};
    const uint64_t endAlign = std::min(alignmentAt(baseAlign_, member.offset), member.type->align);
    startAt(apply(Operator::Add, end(), checker_.sizeOf(member.type, member.loc)), endAlign);
    return end();
  }

  Checker& checker_;
  Tag& tag_;
  const LayoutRequest& request_;
  const Symbol* base_ = nullptr;
  uint64_t baseAlign_ = kAnyAlign;
  Position next_;  // From the base.
};

}  // namespace

void Checker::layOutVariableRecord(Tag& record, const LayoutRequest& request) {
  extension(record.loc, "a member of variable size");
  VariableLayout(*this, record, request).run();
  for (const Member& member : record.members)
    expose(member.type, ExposureCause::FlexibleArray, member.loc);
}

// As in GCC, such an argument is passed by reference, to a copy.
const Expr* Checker::passVariableRecord(const Expr* argument) {
  const SourceLoc loc = argument->loc;
  const Expr* size = sizeOf(argument->type, loc);
  const Expr* room =
      builtin(Primitive::Alloca, types.pointerTo(types[TypeKind::Void]), {&size, 1}, loc);
  const Expr* copy = share(convert(room, types.pointerTo(argument->type)));
  return comma(copy, comma(assign(dereference(copy, loc), argument, loc), copy, loc), loc);
}

}  // namespace dagcc::frontend
