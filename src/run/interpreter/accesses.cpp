// The steps that make objects, compute addresses, and load and store.
#include "run/interpreter/machine.h"
#include "run/interpreter/steps.h"

namespace dagcc::interpreter::steps {
namespace {

Pointer addressIn(Machine& m, Slot slot) { return m.defined(slot, "this address").pointer(); }

[[noreturn]] void failAlignment(Machine& m, ObjectId object, Address address, const Step& step) {
  fail(object == kNoObject ? std::vector<Note>() : historyOf(m.objects, object),
       "misaligned access: the address {:#x} is not a multiple of {}, as the type of its pointer "
       "needs; use memcpy",
       address, step.scale);
}

// A size of 0 is taken from the step.
template <unsigned Size>
const Step* load(Machine& m, const Step* step) {
  const unsigned size = Size != 0 ? Size : (step->resultBits + 7) / 8;
  const Pointer at = addressIn(m, step->a) + step->immediate;
  const ObjectId object = m.memory.check(at, size, Access::Read);
  if ((at.address & (step->scale - 1)) != 0) [[unlikely]]
    failAlignment(m, object, at.address, *step);
  Value value = m.memory.read(at.address, size, object);
  if (Size == 0)
    value = {truncateTo(value.bits, step->resultBits),
             truncateTo(value.undefined, step->resultBits), value.object};
  m[step->result] = value;
  return step + 1;
}

template <unsigned Size>
const Step* store(Machine& m, const Step* step) {
  const unsigned size = Size != 0 ? Size : (step->bits + 7) / 8;
  const Pointer at = addressIn(m, step->a) + step->immediate;
  const ObjectId object = m.memory.check(at, size, Access::Write);
  if ((at.address & (step->scale - 1)) != 0) [[unlikely]]
    failAlignment(m, object, at.address, *step);
  m.memory.put(at.address, size, m[step->b]);
  return step + 1;
}

ObjectId checkBlock(Machine& m, const Step& step, Access access) {
  const Pointer block = addressIn(m, step.a);
  const Address last = block.address + step.scale - 1;
  ObjectId object = m.objects.of(block);
  if (object == kNoObject) object = m.objects.at(last);
  if (block.address % step.scale != 0) failAlignment(m, object, block.address, step);
  return m.memory.check({std::clamp(m.objects[object].start, block.address, last), object}, 1,
                        access);
}

}  // namespace

const Step* loadFromBlock(Machine& m, const Step* step) {
  const ObjectId object = checkBlock(m, *step, Access::Read);
  const Address at = m[step->a].bits + step->immediate;
  Value value = m.memory.read(at, step->resultBits / 8, object);
  for (unsigned i = 0; object != kNoObject && i < step->resultBits / 8U; ++i) {
    if (!m.objects[object].holds(at + i, 1))
      value = {value.bits, value.undefined | uint64_t{0xff} << 8 * i, kNoObject};
  }
  m[step->result] =
      value.undefined != 0 && (step->flags & ir::kVolatile) != 0 ? Value::of(value.bits) : value;
  return step + 1;
}

const Step* storeToBlock(Machine& m, const Step* step) {
  checkBlock(m, *step, Access::Write);
  m.memory.put(m[step->a].bits, step->bits / 8, m[step->b]);
  return step + 1;
}

Handler loading(unsigned bits) {
  return bits == 8    ? load<1>
         : bits == 16 ? load<2>
         : bits == 32 ? load<4>
         : bits == 64 ? load<8>
                      : load<0>;
}

Handler storing(unsigned bits) {
  return bits == 8    ? store<1>
         : bits == 16 ? store<2>
         : bits == 32 ? store<4>
         : bits == 64 ? store<8>
                      : store<0>;
}

const Step* offset(Machine& m, const Step* step) {
  const Value &base = m[step->a], &index = m[step->b];
  const uint64_t mask = lowBits(step->resultBits);
  if ((base.undefined | index.undefined) != 0) [[unlikely]] {
    m[step->result] = {0, mask, base.undefined != 0 ? base.object : index.object};
  } else {
    m[step->result] = {
        (base.bits + signExtend(index.bits, step->bits) * step->scale + step->immediate) & mask, 0,
        base.object};
  }
  return step + 1;
}

const Step* offsetInBounds(Machine& m, const Step* step) {
  offset(m, step);
  Value& result = m[step->result];
  const Object& whole = m.objects[m.objects[result.object].whole];
  if (result.undefined == 0 && result.object != kNoObject && whole.kind != Object::Function &&
      !whole.holds(result.bits, 0)) [[unlikely]] {
    result = m.poison(*step, [&] {
      return fmt::format("a pointer to offset {} of {}, which has {}",
                         signExtend(result.bits - whole.start, step->resultBits),
                         describe(m.objects, result.object), counted(whole.size, "byte"));
    });
  }
  return step + 1;
}

const Step* allocate(Machine& m, const Step* step) {
  const uint64_t count = m.defined(step->a, "the size of this array").bits;
  if (const int64_t length = signExtend(count, 8 * m.memory.wordBytes); length < 0)
    fail({}, "negative size: an array cannot have {} elements", length);
  m.collectIfDue();
  m[step->result] = Value::of(m.push(sim::saturatingProduct(count, step->immediate),
                                     uint64_t{1} << step->bits, step->declaration));
  return step + 1;
}

const Step* saveStack(Machine& m, const Step* step) {
  m[step->result] = Value::of(m.thread->stack);
  return step + 1;
}

const Step* restoreStack(Machine& m, const Step* step) {
  const Address stack = addressIn(m, step->a).address;
  if (stack < m.thread->stackLimit || stack > m.frame().callersStack)
    fail({}, "the stack is restored to {:#x}, which is not in this frame", stack);
  m.popTo(stack, Object::LeftBlock, step->loc);
  return step + 1;
}

// In C, each execution of a block has new objects. An optimizer may compute an address ahead of the
// marker, so under the IR's rules the old object comes back to life.
const Step* startLifetime(Machine& m, const Step* step) {
  Value& pointer = m[step->a];
  if (m.followsC() && m.objects[pointer.object].ending != Object::Alive) {
    m.collectIfDue();
    Object next = m.objects[pointer.object];
    next.whole = kNoObject;
    Objects::Stack& stack = *m.thread->objects;
    stack[m.objects.find(stack, pointer.bits) - stack.begin()] = pointer.object =
        m.objects.add(next);
  }
  Object& object = m.objects[pointer.object];
  object.access = Access::Write;
  object.ending = Object::Alive;
  object.endedAt = {};
  m.memory.setUndefined(object.start, object.size, true);
  return step + 1;
}

const Step* endLifetime(Machine& m, const Step* step) {
  m.objects.end(m[step->a].object, Object::LeftBlock, step->loc);
  return step + 1;
}

// C has the two overlap exactly in `a = a`, so that is allowed.
const Step* copyBlock(Machine& m, const Step* step) {
  const uint64_t size = m.defined(step->c, "the size of this copy").bits;
  if (size == 0) return step + 1;
  const Pointer to = addressIn(m, step->a), from = addressIn(m, step->b);
  m.memory.copy(to, from, size);
  const uint64_t distance = std::max(to, from).address - std::min(to, from).address;
  if (step->op == ir::Op::MemCopy && distance != 0 && distance < size)
    fail({},
         "overlapping copy: memcpy copies {}, but the source and the destination are only {} "
         "apart; use memmove",
         counted(size, "byte"), counted(distance, "byte"));
  return step + 1;
}

const Step* setBlock(Machine& m, const Step* step) {
  const uint64_t size = m.defined(step->c, "the size of this fill").bits;
  if (size == 0) return step + 1;
  const Pointer to = addressIn(m, step->a);
  const Value byte = m[step->b];
  std::memset(m.memory.bytes(to, size, Access::Write), static_cast<int>(byte.bits), size);
  for (uint64_t i = 0; byte.undefined != 0 && i < size; ++i) m.memory.put(to.address + i, 1, byte);
  return step + 1;
}

const Step* threadLocal(Machine& m, const Step* step) {
  m[step->result] = Value::of(m.threadLocal(ir::GlobalId(step->immediate)));
  return step + 1;
}

// The list starts as if all registers were used up, so that every argument is read from one place.
const Step* startVariadic(Machine& m, const Step* step) {
  const Pointer list = addressIn(m, step->a);
  const unsigned skipped = m.module.target.floatSaveBytes;
  m.memory.storePointer(list, m.frame().unnamed + -uint64_t{skipped});
  if (m.module.target.vaList == ir::VaListStyle::BaseAndOffset)
    m.memory.store(list + m.memory.wordBytes, skipped);
  return step + 1;
}

// A pointer that is already wrong keeps its provenance, and is reported when it is used.
const Step* narrow(Machine& m, const Step* step) {
  m.collectIfDue();
  Value pointer = m[step->a];
  const ObjectId outer = pointer.undefined == 0 ? m.objects.of(pointer.pointer()) : kNoObject;
  if (m.objects[outer].holds(pointer.bits, step->immediate))
    pointer.object = m.objects.add({.start = pointer.bits,
                                    .size = static_cast<uint32_t>(step->immediate),
                                    .whole = m.objects[outer].whole,
                                    .kind = Object::Member,
                                    .declaration = step->declaration});
  m[step->result] = pointer;
  return step + 1;
}

const Step* widen(Machine& m, const Step* step) {
  Value pointer = m[step->a];
  if (pointer.undefined == 0) pointer.object = m.objects[pointer.object].whole;
  m[step->result] = pointer;
  return step + 1;
}

const Step* checkIndex(Machine& m, const Step* step) {
  const uint64_t index = m.defined(step->b, "this index").bits, count = m[step->c].bits;
  if (index < count) return step + 1;
  const ObjectId object = m.objects.of(addressIn(m, step->a));
  fail(object == kNoObject ? std::vector<Note>() : historyOf(m.objects, object),
       "out of bounds: index {} in a row{}, whose indices go from 0 to {}",
       signExtend(index, 8 * m.memory.wordBytes),
       object == kNoObject ? "" : " of " + describe(m.objects, object), count - 1);
}

const Step* setConstant(Machine& m, const Step* step) {
  m.objects[m[step->a].object].access = m[step->b].bits != 0 ? Access::Read : Access::Write;
  return step + 1;
}

}  // namespace dagcc::interpreter::steps
