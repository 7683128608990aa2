#include "run/interpreter/machine.h"

#include <algorithm>

namespace dagcc::interpreter {

Machine::Machine(const ir::Module& module, const Options& options, Diagnostics& diagnostics)
    : module(module),
      options(options),
      memory(options.platform.wordBytes, objects),
      image(module, options, memory, objects, diagnostics),
      heap(memory, objects, image.end, [this] { return currentTrace(); }),
      code_(module.globalCount()),
      process(std::make_unique<sim::Process>(options.platform, *this, memory, heap, options.run)) {
  const Address top = process->initialStack - (options.shiftsAddresses ? kAddressShift : 0);
  startThread(memory.origin + sim::layout::kStackBottom, top);
  thread->stackBytes = std::min(thread->stackBytes, options.platform.stackBytes);
  thread->stackLimit = top - thread->stackBytes;
}

Value Machine::poison(const Step& step, const std::function<std::string()>& cause) {
  ObjectId& origin = poisons_[&step];
  if (origin == kNoObject)
    origin = objects.add(
        {.kind = Object::Poison,
         .declaration = objects.keep({"it was made here, as in: " + cause(), step.loc})});
  return {0, lowBits(step.resultBits), origin};
}

Trace Machine::currentTrace() const {
  Trace trace{current ? current->loc : SourceLoc()};
  const std::vector<Frame>& frames = thread->frames;
  for (size_t i = 1; i < trace.size() && i < frames.size(); ++i)
    trace[i] = frames[frames.size() - 1 - i].call->loc;
  return trace;
}

void Machine::failStackOverflow(uint64_t wanted) const {
  constexpr size_t kSuspiciousDepth = 1000;
  const size_t depth = thread->frames.size() - thread->callbacks;
  if (depth >= kSuspiciousDepth)
    fail({},
         "stack overflow: {} calls are in progress; does the recursion ever reach its base case?",
         depth);
  fail({},
       "stack overflow: {} more do not fit on the stack, which holds {} KiB; take large arrays "
       "from malloc",
       counted(wanted, "byte"), thread->stackBytes >> 10);
}

// A byte is left free after each object, so that a pointer just past one is not in the next.
Pointer Machine::push(uint64_t size, uint64_t alignment, const Declaration* declaration) {
  alignment = generousAlignment(size, alignment);
  const uint64_t room = thread->stack - thread->stackLimit;
  if (size >= room || alignment >= room - size) failStackOverflow(size);
  const Address start = thread->stack = (thread->stack - size - 1) & -alignment;
  const ObjectId id = objects.add({.start = start,
                                   .size = static_cast<uint32_t>(size),
                                   .access = Access::Write,
                                   .kind = Object::Automatic,
                                   .declaration = declaration});
  thread->objects->push_back(id);
  memory.setUndefined(start, size, true);
  return {start, id};
}

void Machine::popTo(Address stack, Object::Ending ending, SourceLoc loc) {
  Objects::Stack& own = *thread->objects;
  for (; !own.empty() && objects[own.back()].start < stack; own.pop_back()) {
    if (objects[own.back()].ending == Object::Alive) objects.end(own.back(), ending, loc);
  }
  thread->stack = stack;
}

// The image has the initial value, and each thread copies that when it first needs the variable.
Pointer Machine::threadLocal(ir::GlobalId id) {
  if (module[id].aliasee) id = module[id].aliasee;
  Pointer& own = thread->threadLocals[id];
  if (own != 0 || !module[id].initializer) return own;
  const uint64_t size = module.types[module[id].type].size;
  own = heap.allocate(size, module[id].align);
  if (own == 0) sim::stop(sim::Signal::Abort, "there is no memory for a thread's variables");
  heap.keep(own);
  memory.copy(own, image.addressOf(id), size);
  objects[own.provenance].declaration = objects[image.addressOf(id).provenance].declaration;
  objects[own.provenance].allocation = nullptr;
  return own;
}

void Machine::startThread(Address stackBottom, Address stackTop) {
  // Enough that the stack runs out first, unless it is very large.
  constexpr uint64_t kSlotsPerStackByte = 2, kMostSlots = 12 << 20;
  thread = &threads_.emplace_back();
  thread->stack = thread->stackTop = stackTop;
  thread->stackLimit = thread->stackBottom = stackBottom;
  thread->stackBytes = stackTop - stackBottom;
  thread->slotCount = std::min(kSlotsPerStackByte * thread->stackBytes, kMostSlots);
  thread->slots = std::make_unique_for_overwrite<Value[]>(thread->slotCount);
  thread->objects = objects.stacks.emplace(objects.stacks.end());
  current = nullptr;
}

// After `pthread_exit`, it still has frames.
void Machine::endThread() {
  popTo(thread->stackTop, Object::Returned, {});
  for (const auto& [id, own] : thread->threadLocals) {
    if (own != 0) heap.release(own);
  }
  objects.stacks.erase(thread->objects);
  threads_.remove_if([&](const Thread& each) { return &each == thread; });
  thread = nullptr;
}

// If another thread fails, `wait` throws and that thread stays the current one, for the report.
void Machine::suspend(const std::function<void()>& wait) {
  Thread* const own = thread;
  own->current = current;
  wait();
  thread = own;
  current = own->current;
  if (!own->frames.empty()) activate(frame());
}

// Finds the rows of the object table that no value refers to any more.
void Machine::collect() {
  std::vector<bool> isReferenced(objects.size());
  uint64_t effort = 0;
  memory.forEachRange([&](ObjectId id, Address start, uint64_t size) {
    isReferenced[id] = true;
    memory.markReferences(start, size, isReferenced);
    effort += size / sizeof(ObjectId);
  });
  for (const Thread& each : threads_) {
    for (const Frame& frame : each.frames) {
      // A slot that has not been set yet may hold anything.
      for (const Value& value : std::span(frame.slots, frame.code->slotCount)) {
        if (value.object < isReferenced.size()) isReferenced[value.object] = true;
      }
      effort += frame.code->slotCount;
    }
  }
  for (const Pointer held : process->scheduler.heldPointers()) isReferenced[held.provenance] = true;
  isReferenced[process->tokenPosition.provenance] = true;
  objects.sweep(std::move(isReferenced), effort);
}

std::vector<Leak> Machine::findLeaks() const {
  std::vector<Address> roots;
  for (const Pointer held : process->scheduler.heldPointers()) roots.push_back(held.address);
  for (const Thread& each : threads_) {
    for (const Frame& frame : each.frames) {
      for (const Value& value :
           std::span(frame.slots, followsC() ? frame.code->variablesEnd : frame.code->slotCount)) {
        if (value.undefined == 0) roots.push_back(value.bits);
      }
    }
  }
  return heap.findLeaks(roots);
}

}  // namespace dagcc::interpreter
