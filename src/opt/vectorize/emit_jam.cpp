// Code generation for unroll-and-jam: strip-mines the outer loop, and gives each strip one inner
// loop. The original nest stays for the remainder, and for when a run-time check fails.
#include "opt/utils/strip_mining.h"
#include "opt/vectorize/jam.h"

namespace dagcc::ir {
namespace {

class JamEmitter {
 public:
  JamEmitter(Function& function, LoopNest& nest, const JamPlan& plan)
      : function_(function),
        nest_(nest),
        plan_(plan),
        strips_(function, nest.outer, nest.outerEvolution, *nest.outerCount),
        build_(strips_.build),
        data_(plan.copies) {}

  BlockId run() {
    emitChecks();
    strips_.beginStrip();
    const BlockId header = build_.block();
    for (const ValueId id : plan_.before) emit(id);
    emitInnerLoop();
    for (const ValueId id : plan_.sunkStores) emit(id);
    for (const ValueId id : plan_.after) emit(id);

    std::unordered_map<ValueId, ValueId> nexts;
    for (const ValueId phi : function_.phis(nest_.outer.header)) {
      const ValueId next = advance(phi, width());
      strips_.setNext(scalars_.at(phi), next);
      nexts[function_.incoming(phi, nest_.outer.latch)] = next;
    }
    strips_.endStrip();
    strips_.finish([&](ValueId id) { return nexts.at(id); });
    return header;
  }

 private:
  unsigned width() const { return plan_.copies * plan_.lanes; }
  ValueId word(int64_t value) { return build_.constant(function_.types().intPtr(), value); }
  ValueId integer(const Linear& sum) { return nest_.outerEvolution.buildInteger(build_, sum); }

  void emitChecks() {
    strips_.requireStrip(width(), false);
    if (plan_.guard) {
      const ValueId test = function_.operand(plan_.guard, 0);
      strips_.require(plan_.entersIfTrue ? test
                                         : build_.binary(Op::Xor, test, build_.constant(kI1, 1)));
    }
    if (plan_.checks.empty()) return;
    const ValueId innerTripCount = buildTripCount(build_, nest_.innerEvolution, *nest_.innerCount);
    for (const auto& [store, other] : plan_.checks) {
      const auto [storeLow, storeEnd] = extentOf(store, innerTripCount);
      const auto [otherLow, otherEnd] = extentOf(other, innerTripCount);
      const ValueId isBelow = build_.compare(Predicate::ULe, storeEnd, otherLow);
      const ValueId isAbove = build_.compare(Predicate::ULe, otherEnd, storeLow);
      strips_.require(build_.binary(Op::Or, isBelow, isAbove));
    }
  }

  // The bytes that an access touches in the whole nest. It is made in every iteration, so they lie
  // in one object and nothing here wraps.
  std::pair<ValueId, ValueId> extentOf(const NestAccess& access, ValueId innerTripCount) {
    ValueId low = integer(access.start);
    ValueId end = build_.binary(Op::Add, low, word(access.location.size));
    for (const auto& [step, tripCount] : {std::pair(access.outerStep, strips_.tripCount),
                                          std::pair(access.innerStep, innerTripCount)}) {
      const ValueId last = build_.binary(Op::Add, tripCount, word(-1));
      const ValueId span = build_.binary(Op::Mul, last, integer(step));
      const bool isUp = step.isConstant() && step.constant >= 0;
      if (!isUp) low = build_.binary(Op::Add, low, build_.binary(Op::SMin, span, word(0)));
      end = build_.binary(Op::Add, end, isUp ? span : build_.binary(Op::SMax, span, word(0)));
    }
    return {low, end};
  }

  ValueId scalarOf(ValueId id) const {
    if (plan_.joins.contains(id)) return scalarOf(plan_.joins.at(id));
    return scalars_.contains(id) ? scalars_.at(id) : id;
  }

  TypeId widen(TypeId type) const {
    return plan_.lanes == 1 ? type : function_.types().vector(type, plan_.lanes);
  }

  ValueId dataOf(ValueId id, unsigned copy) {
    if (plan_.joins.contains(id)) return dataOf(plan_.joins.at(id), copy);
    if (plan_.data.contains(id)) return data_[copy].at(id);
    const TypeId type = widen(function_[id].type);
    if (const auto bits = function_.constantBits(id)) return build_.constant(type, *bits);
    return plan_.lanes == 1 ? scalarOf(id) : build_.splat(type, scalarOf(id));
  }

  // An induction variable of the outer loop, so many iterations into the strip.
  ValueId advance(ValueId phi, unsigned iterations) {
    const ValueId next = function_.incoming(phi, nest_.outer.latch);
    const ValueId step = function_.operand(next, 1);
    const ValueId count = build_.constant(function_[step].type, iterations);
    return build_.binary(function_[next].op, scalars_.at(phi), build_.binary(Op::Mul, step, count));
  }

  ValueId emitData(ValueId id, unsigned copy) {
    Value model = function_[id];
    if (model.op == Op::Phi) return advance(id, copy);
    if (model.type != kVoid) model.type = widen(model.type);
    const bool isAccess = is(model.op, kReadsMemory | kWritesMemory);
    SmallVector<ValueId> operands;
    for (unsigned i = 0; i < function_[id].operandCount - (isAccess ? 1 : 0); ++i)
      operands.push_back(dataOf(function_.operand(id, i), copy));
    if (isAccess) {
      const ValueId offset = integer(plan_.accessOf(id).outerStep * (int64_t{copy} * plan_.lanes));
      operands.push_back(build_.ptrAdd(scalarOf(function_.operands(id).back()), offset, 0));
    }
    return build_.add(model, operands);
  }

  void emit(ValueId id) {
    if (function_[id].op == Op::Phi) {
      scalars_[id] = strips_.carry(strips_.startOf(id));
    } else if (plan_.scalars.contains(id)) {
      SmallVector<ValueId> operands;
      for (const ValueId operand : function_.operands(id)) operands.push_back(scalarOf(operand));
      scalars_[id] = build_.add(function_[id], operands);
    }
    for (unsigned copy = 0; plan_.data.contains(id) && copy < plan_.copies; ++copy)
      data_[copy][id] = emitData(id, copy);
  }

  void emitInnerLoop() {
    const SimpleLoop& inner = nest_.inner;
    const BlockId body = function_.addBlock();
    const auto carry = [&](ValueId first) {
      return build_.phi(body, function_[first].type, {&first, 1});
    };
    for (const ValueId phi : function_.phis(inner.header)) {
      const ValueId first = function_.incoming(phi, inner.preheader);
      if (plan_.scalars.contains(phi)) scalars_[phi] = carry(scalarOf(first));
      for (unsigned copy = 0; plan_.data.contains(phi) && copy < plan_.copies; ++copy)
        data_[copy][phi] = carry(dataOf(first, copy));
    }
    build_.jump(body);
    build_.moveToEnd(body);
    for (const ValueId id : plan_.body) {
      if (function_[id].op != Op::Phi && !plan_.sunkStores.contains(id)) emit(id);
    }
    for (const ValueId phi : function_.phis(inner.header)) {
      const ValueId next = function_.incoming(phi, inner.latch);
      if (plan_.scalars.contains(phi)) function_.addOperand(scalars_.at(phi), scalarOf(next));
      for (unsigned copy = 0; plan_.data.contains(phi) && copy < plan_.copies; ++copy)
        function_.addOperand(data_[copy].at(phi), dataOf(next, copy));
    }
    const BlockId after = function_.addBlock();
    const ValueId test = scalarOf(function_.operand(function_.terminator(inner.latch), 0));
    const bool staysIfTrue = function_[inner.latch].succs[0] == inner.header;
    build_.loc = function_[function_.terminator(inner.latch)].loc;
    build_.branch(test, staysIfTrue ? body : after, staysIfTrue ? after : body);
    function_.setWeights(body, function_[inner.latch].weights);
    build_.moveToEnd(after);
  }

  Function& function_;
  LoopNest& nest_;
  const JamPlan& plan_;
  StripMiner strips_;
  Builder& build_;
  std::unordered_map<ValueId, ValueId> scalars_;
  std::vector<std::unordered_map<ValueId, ValueId>> data_;  // For each copy.
};

}  // namespace

BlockId emitJam(Function& function, LoopNest& nest, const JamPlan& plan) {
  return JamEmitter(function, nest, plan).run();
}

}  // namespace dagcc::ir
