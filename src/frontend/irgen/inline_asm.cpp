// `asm` statements, and the empty ones that keep floating-point operations in their places.
#include <fmt/format.h>

#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {

using ir::Op;

struct FunctionEmitter::AsmCall {
  std::vector<std::string> constraints;
  std::vector<TypeId> results;
  std::vector<ValueId> arguments;

  void pass(std::string_view constraint, ValueId argument) {
    constraints.emplace_back(constraint);
    arguments.push_back(argument);
  }
};

// For an empty template any register class will do. Each type gets its natural one.
std::string_view FunctionEmitter::registerConstraintFor(TypeId type) const {
  const bool isCore = module_.types[type].isInteger() || type == ir::kPtr;
  return isCore ? "r" : module_.target.inlineAsm.registerLetters.substr(0, 1);
}

// Several results come as a struct.
ir::ValueId FunctionEmitter::callAsm(const AsmCall& call, bool hasSideEffects,
                                     std::string_view text) {
  ir::Signature signature{.namedCount = static_cast<uint32_t>(call.arguments.size())};
  if (!call.results.empty())
    signature.result.type =
        call.results.size() == 1 ? call.results[0] : module_.types.literalStruct(call.results);
  for (const ValueId argument : call.arguments) signature.parameters.push_back({typeOf(argument)});
  const ir::AsmId id = module_.inlineAsm(
      {std::string(text), fmt::to_string(fmt::join(call.constraints, ",")), hasSideEffects});
  return build_.call(module_, module_.signature(signature),
                     function_.leaf(Op::InlineAsm, ir::kPtr, id.index), call.arguments);
}

// Reinterprets the contents of a register as another type, for a tied operand.
ir::ValueId FunctionEmitter::withSameBits(ValueId bits, const Type* from, const Type* to) {
  const auto cast = [&](Op op, TypeId type) {
    if (typeOf(bits) != type) bits = build_.cast(op, bits, type);
  };
  if (typeOf(bits) == lower_(to)) return bits;
  if (from->isScalar() || to->isScalar()) {
    cast(from->isPointer() ? Op::PtrToInt : Op::Bitcast, module_.types.integer(from->bits()));
    bits = resize(bits, module_.types.integer(to->bits()), from->isInteger() && from->isSigned);
  }
  cast(to->isPointer() ? Op::IntToPtr : Op::Bitcast, lower_(to));
  return bits;
}

void FunctionEmitter::addAsmInput(AsmCall& call, const AsmOperand& input,
                                  std::span<const Place> outputs) {
  if (input.place == AsmOperand::Memory) {
    const Place object = place(input.expr);
    return input.tiedTo ? copy(object, outputs[*input.tiedTo])
                        : call.pass("*m", addressOf(object).address);
  }
  const ValueId given = value(input.expr);
  if (input.tiedTo)
    return call.pass(std::to_string(*input.tiedTo),
                     withSameBits(given, input.expr->type, outputs[*input.tiedTo].type));
  if (input.constraint) return call.pass(module_.names[input.constraint], given);
  const bool isImmediate = input.place == AsmOperand::Immediate && function_.constantBits(given) &&
                           function_.typeOf(given).isInteger();
  call.pass(isImmediate ? "i" : registerConstraintFor(typeOf(given)), given);
}

void FunctionEmitter::inlineAsm(const AsmStmt& stmt) {
  AsmCall call;
  std::vector<Place> outputs;
  for (const AsmOperand& output : stmt.outputs) {
    const Place& object = outputs.emplace_back(place(output.expr));
    if (output.place == AsmOperand::Memory) {
      call.pass("=*m", addressOf(object).address);
    } else {
      call.results.push_back(lower_(output.expr->type));
      call.constraints.push_back(
          output.constraint ? std::string(module_.names[output.constraint])
                            : fmt::format("={}", registerConstraintFor(call.results.back())));
    }
  }
  if (!stmt.labels.empty()) {
    call.results.push_back(word_);
    call.constraints.emplace_back("=r");
  }
  for (const AsmOperand& input : stmt.inputs) addAsmInput(call, input, outputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!stmt.outputs[i].isAlsoRead) continue;
    stmt.outputs[i].place == AsmOperand::Memory ? call.pass("*m", addressOf(outputs[i]).address)
                                                : call.pass(std::to_string(i), load(outputs[i]));
  }
  for (const Name clobber : stmt.clobbers)
    call.constraints.push_back(fmt::format("~{{{}}}", module_.names[clobber]));
  build_.loc = stmt.loc;
  const ValueId results = callAsm(call, stmt.isVolatile, module_.names[stmt.text]);
  unsigned next = 0;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (stmt.outputs[i].place == AsmOperand::Memory) continue;
    store(call.results.size() == 1 ? results : build_.extractValue(results, next++), outputs[i]);
  }
  if (!stmt.labels.empty())
    jumpFromAsm(stmt, call.results.size() == 1 ? results : build_.extractValue(results, next));
}

void FunctionEmitter::jumpFromAsm(const AsmStmt& stmt, ValueId choice) {
  Target onward = target("asm.end");
  const ValueId instruction = build_.switchOn(choice, blockOf(onward));
  isLive_ = false;
  for (uint64_t number = 1; const Label* label : stmt.labels) {
    Target taken = target("asm.goto");
    build_.addCase(instruction, number++, blockOf(taken));
    enter(taken.block);
    gotoStatement(*label);
  }
  land(onward);
}

// No access to memory moves across it, though the processor may still reorder them.
void FunctionEmitter::compilerBarrier() { callAsm({{"~{memory}"}}, true); }

// Under FENV_ACCESS an operation reads the rounding mode and raises flags. With its operands and
// its result each passed through a volatile `asm`, no pass can fold, share, move or remove it.
ir::ValueId FunctionEmitter::pinned(ValueId value) {
  const TypeId type = typeOf(value);
  const bool isMask = module_.types[type].isVector() && module_.types[type].bits == 1;
  if (!options_.fenvAccess || isMask || module_.types[type].isAggregate()) return value;
  return callAsm({{fmt::format("={}", registerConstraintFor(type)), "0"}, {type}, {value}}, true);
}

}  // namespace dagcc::frontend
