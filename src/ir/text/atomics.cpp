#include "ir/text/atomics.h"

#include "support/bits.h"

namespace dagcc::ir::text {
namespace {

// A comparison that fails stores nothing, so it releases nothing.
Ordering orderingOnFailure(Ordering order) {
  if (order == Ordering::Sequential) return order;
  return acquires(order) ? Ordering::Acquire : Ordering::Relaxed;
}

class AtomicReader {
 public:
  AtomicReader(Parser& parser, Builder& build, const std::function<ValueId()>& readTypedValue)
      : parser_(parser), build_(build), value_(readTypedValue) {}

  ValueId read() {
    const std::string_view word = parser_.take().spelling;
    // Every atomic access is made just as it is written, and no exchange fails spuriously.
    while (parser_.accept("atomic") || parser_.accept("weak") || parser_.accept("volatile"))
      continue;
    if (word == "fence") return call(Intrinsic::Fence, kVoid, {number(ordering())});
    if (word == "load") return load();
    if (word == "store") return store();
    return word == "cmpxchg" ? compareExchange() : update();
  }

 private:
  ValueId load() {
    setType(parser_.sizedType());
    parser_.expect(",");
    const ValueId from = address();
    return fromBits(call(Intrinsic::AtomicLoad, bits_, {from, number(ordering())}));
  }

  ValueId store() {
    const ValueId stored = operand();
    parser_.expect(",");
    const ValueId to = address();
    return call(Intrinsic::AtomicStore, kVoid, {to, stored, number(ordering())});
  }

  ValueId update() {
    const std::optional<Update> kind = parser_.accept(kUpdates);
    if (!kind) parser_.refuse(parser_.peek(), "the atomic operation");
    const ValueId at = address();
    parser_.expect(",");
    const ValueId given = operand();
    return fromBits(
        call(Intrinsic::AtomicUpdate, bits_, {at, given, number(*kind), number(ordering())}));
  }

  ValueId compareExchange() {
    const ValueId at = address();
    parser_.expect(",");
    const ValueId expected = operand();
    parser_.expect(",");
    const ValueId stored = operand();
    const Ordering onSuccess = ordering();
    const ValueId pair = call(Intrinsic::CompareExchange, withFlag(bits_),
                              {at, expected, stored, number(strongerOf(onSuccess, ordering()))});
    if (type_ == bits_) return pair;
    const ValueId old = fromBits(build_.extractValue(pair, 0));
    const ValueId half = build_.insertValue(build_.function.undef(withFlag(type_)), old, 0);
    return build_.insertValue(half, build_.extractValue(pair, 1), 1);
  }

  TypeId withFlag(TypeId type) {
    const TypeId fields[] = {type, kI1};
    return parser_.types.literalStruct(fields);
  }

  void setType(TypeId id) {
    const Type& type = parser_.types[id];
    if (type.isVector() || type.bits < 8 || !isPowerOfTwo(type.bits) || (type_ && type_ != id))
      parser_.fail(build_.loc, "an atomic operation needs scalars of one type, of 8 to 64 bits");
    type_ = id;
    bits_ = parser_.types.integer(type.bits);
  }

  ValueId address() {
    const ValueId given = value_();
    if (build_.function[given].type != kPtr) parser_.fail(build_.loc, "an address is a pointer");
    return given;
  }

  ValueId operand() {
    const ValueId given = value_();
    setType(build_.function[given].type);
    if (type_ == bits_) return given;
    return build_.cast(type_ == kPtr ? Op::PtrToInt : Op::Bitcast, given, bits_);
  }

  ValueId fromBits(ValueId bits) {
    if (type_ == bits_) return bits;
    return build_.cast(type_ == kPtr ? Op::IntToPtr : Op::Bitcast, bits, type_);
  }

  // A narrower scope than all threads only allows weaker code.
  Ordering ordering() {
    if (parser_.accept("syncscope")) parser_.skipBalanced();
    const std::optional<Ordering> order = parser_.accept(kOrderings);
    if (!order) parser_.failExpecting("an ordering");
    if (parser_.sees(",") && parser_.peek(1).spelling == "align") {
      parser_.at += 2;
      if (parser_.alignment() < (bits_ ? parser_.types[bits_].size : 0))
        parser_.fail(build_.loc, "a misaligned atomic operation is not supported");
    }
    return *order;
  }

  ValueId number(auto enumerator) {
    return build_.constant(kI32, static_cast<uint64_t>(enumerator));
  }

  ValueId call(Intrinsic which, TypeId result, std::initializer_list<ValueId> arguments) {
    return callIntrinsic(parser_.module, build_, which, result, arguments);
  }

  Parser& parser_;
  Builder& build_;
  const std::function<ValueId()>& value_;
  TypeId type_, bits_;  // As written, and as an integer.
};

}  // namespace

void writeAtomic(Writer& writer, const Function& function, ValueId call,
                 const std::function<void(ValueId)>& writeTypedValue) {
  const std::span<const ValueId> arguments = function.operands(call).subspan(1);
  const auto order = static_cast<Ordering>(function[arguments.back()].payload);
  const auto values = [&](std::initializer_list<size_t> positions) {
    writer.list(positions.size(),
                [&](size_t i) { writeTypedValue(arguments[positions.begin()[i]]); });
  };
  const Intrinsic which = intrinsicOf(writer.module, function, call);
  if (which == Intrinsic::Fence) return writer.write("fence {}", wordFor(kOrderings, order));
  if (which == Intrinsic::AtomicLoad) {
    writer.write("load atomic ");
    writer.type(function[call].type);
    writer.write(", ");
    values({0});
  } else if (which == Intrinsic::AtomicStore) {
    writer.write("store atomic ");
    values({1, 0});
  } else if (which == Intrinsic::AtomicUpdate) {
    writer.write("atomicrmw {} ",
                 wordFor(kUpdates, static_cast<Update>(function[arguments[2]].payload)));
    values({0, 1});
  } else {
    writer.write("cmpxchg ");
    values({0, 1, 2});
  }
  writer.write(" {}", wordFor(kOrderings, order));
  if (which == Intrinsic::CompareExchange)
    writer.write(" {}", wordFor(kOrderings, orderingOnFailure(order)));
  writer.write(", align {}",
               function.typeOf(which == Intrinsic::AtomicLoad ? call : arguments[1]).size);
}

bool seesAtomic(const Parser& parser) {
  return parser.sees("fence") || parser.sees("atomicrmw") || parser.sees("cmpxchg") ||
         ((parser.sees("load") || parser.sees("store")) && parser.peek(1).spelling == "atomic");
}

ValueId readAtomic(Parser& parser, Builder& build, const std::function<ValueId()>& readTypedValue) {
  return AtomicReader(parser, build, readTypedValue).read();
}

}  // namespace dagcc::ir::text
