// Runs a program, and reports how it ended.
#include "run/interpreter/interpreter.h"

#include "run/interpreter/machine.h"
#include "run/libc/call_stack.h"

namespace dagcc::interpreter {
namespace {

// A line of the call stack: a function of the program, or a routine of the library.
struct Call {
  ir::GlobalId function;
  const sim::Routine* routine;
  SourceLoc loc;
};

// The innermost first.
std::vector<Call> callStackOf(const Machine& machine) {
  std::vector<Call> calls;
  if (!machine.thread) return calls;
  for (const Frame& frame : machine.thread->frames) {
    const Step* step = &frame == &machine.thread->frames.back() ? machine.current : frame.call;
    if (frame.code->function) calls.push_back({frame.code->function, nullptr, step->loc});
    if (frame.routine) calls.push_back({{}, frame.routine});
  }
  std::ranges::reverse(calls);
  return calls;
}

void report(const Machine& machine, const RuntimeError& error, Diagnostics& diagnostics) {
  const std::vector<Call> calls = callStackOf(machine);
  SourceLoc loc = machine.current ? machine.current->loc : SourceLoc();
  for (size_t i = 0; !loc && i < calls.size(); ++i) loc = calls[i].loc;
  if (!loc && !error.notes.empty()) loc = error.notes[0].loc;
  const bool isInLibrary = !calls.empty() && calls[0].routine;
  diagnostics.runtimeError(loc, "{}{}",
                           isInLibrary ? fmt::format("in {}: ", calls[0].routine->name) : "",
                           error.message);
  for (const Note& note : error.notes) diagnostics.note(note.loc, "{}", note.text);
  if (calls.empty()) return;
  diagnostics.relay(sim::formatCallStack(calls.size(), [&](size_t i) {
    if (calls[i].routine) return fmt::format("{} in the C library", calls[i].routine->name);
    const std::string quoted = machine.image.nameOf(calls[i].function);
    const SourcePosition at = diagnostics.files().position(calls[i].loc);
    return fmt::format("{} at {}:{}:{}", quoted.substr(1, quoted.size() - 2), at.path, at.line,
                       at.column);
  }));
}

void reportLeaks(std::span<const Leak> leaks, Diagnostics& diagnostics) {
  constexpr size_t kMostShown = 10;
  for (const auto& [trace, blocks, bytes] : leaks.first(std::min(leaks.size(), kMostShown))) {
    diagnostics.leak((*trace)[0], "{} of {}{} {} allocated here and never freed",
                     counted(blocks, "block"), counted(bytes, "byte"), blocks == 1 ? "" : " in all",
                     blocks == 1 ? "was" : "were");
    for (size_t i = 1; i < trace->size() && (*trace)[i] && (*trace)[i] != (*trace)[i - 1]; ++i)
      diagnostics.note((*trace)[i], "during this call");
  }
  if (leaks.size() > kMostShown)
    diagnostics.note({}, "memory also leaks at {}",
                     counted(leaks.size() - kMostShown, "other place"));
}

}  // namespace

Outcome interpret(const ir::Module& module, const Options& options, Diagnostics& diagnostics) {
  const auto machine = std::make_unique<Machine>(module, options, diagnostics);
  Outcome outcome{Outcome::Undefined, kUndefinedBehaviourStatus};
  std::optional<RuntimeError> error;
  std::vector<Leak> leaks;
  try {
    machine->start();
  } catch (const sim::ProgramExit& exit) {
    if (options.leaks != Leaks::Ignore) leaks = machine->findLeaks();
    outcome = {Outcome::Ended, options.leaks == Leaks::Error && !leaks.empty()
                                   ? kUndefinedBehaviourStatus
                                   : exit.status};
  } catch (const RuntimeError& thrown) {
    error = thrown;
  } catch (const sim::ProgramFault& fault) {
    // A program may abort, or send itself a signal. Any other fault is one that the library has
    // found.
    error = RuntimeError{fault.message};
    if (fault.isFinal || fault.signal == sim::Signal::Abort)
      outcome = {Outcome::Ended, sim::kKilledBySignal + static_cast<int>(fault.signal)};
  } catch (const TooManyInstructions&) {
    outcome = {Outcome::TooLong};
  } catch (const Unsupported& refusal) {
    machine->process.reset();
    diagnostics.fatal(machine->current->loc, "{}", refusal.message);
  }
  machine->process.reset();  // Flushes its streams, and restores the host's descriptors.
  if (error) report(*machine, *error, diagnostics);
  reportLeaks(leaks, diagnostics);
  outcome.instructions = machine->instructions;
  return outcome;
}

}  // namespace dagcc::interpreter
