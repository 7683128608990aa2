// Library call simplification, like LLVM's SimplifyLibCalls: replaces calls of the C library by
// instructions, constants or cheaper calls.
//
//     strlen("abc")    =>    3            printf("hi\n")    =>    puts("hi")
#include <algorithm>

#include "analysis/control/call_graph.h"
#include "analysis/memory/constant_memory.h"
#include "ir/builder.h"
#include "opt/passes.h"
#include "opt/utils/call_library.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace {

// The longest constant string whose first character is compared inline. For a longer one, the call
// is a smaller part of the cost.
constexpr size_t kLongestKeyword = 4;

struct Call {
  Unit& unit;
  Builder build;
  ValueId id;
  TypeId type;
  Op op;                  // From the table's row.
  unsigned flagPosition;  // Of the extra argument of a fortified `printf`, which positions skip.

  ValueId operator[](unsigned position) const {
    return unit.function.operand(id, position + (position < flagPosition ? 1 : 2));
  }
  std::optional<std::string> string(unsigned position) const {
    return readConstantString(unit.module, unit.function, (*this)[position]);
  }
};

// Each returns a replacement for the call's result, or none if the call has to stay.

ValueId asUnary(Call& call) { return call.build.unary(call.op, call[0]); }

ValueId asBlockOperation(Call& call) {
  if (call.op == Op::MemSet) {
    call.build.setMemory(call[0], {}, call.build.resize(call[1], kI8, false), call[2]);
  } else {
    call.build.copyMemory(call.op, call[0], {}, call[1], {}, call[2]);
  }
  return call[0];
}

// Whether the result is only compared with zero.
bool isOnlyTested(const Call& call) {
  const Function& function = call.unit.function;
  for (const Use use : function.uses(call.id)) {
    const Value& user = function[use.user];
    if (user.op != Op::ICmp || !isEquality(user.predicate) ||
        function.constantBits(function.operand(use.user, 1)) != 0)
      return false;
  }
  return true;
}

ValueId firstCharacter(Call& call, unsigned position) {
  return call.build.resize(call.build.load(kI8, call[position], {}), call.type, false);
}

// Makes the call only where `condition` holds. Gives its result there, and `otherwise` elsewhere.
ValueId callOnlyIf(Call& call, ValueId condition, ValueId otherwise) {
  Function& function = call.unit.function;
  Builder& build = call.build;
  const BlockId head = function[call.id].block;
  const BlockId rest = function.splitAfter(function[call.id].previous);
  const BlockId calling = function.addBlock();
  build.moveToEnd(head);
  build.branch(condition, calling, rest);
  build.moveToEnd(calling);
  const ValueId results[] = {otherwise, build.add(function[call.id], function.operands(call.id))};
  build.jump(rest);
  return build.phi(rest, call.type, results);
}

ValueId length(Call& call) {
  if (const auto text = call.string(0)) return call.build.constant(call.type, text->size());
  return isOnlyTested(call) ? firstCharacter(call, 0) : ValueId();
}

// Most comparisons with a keyword end at its first letter.
ValueId compareStrings(Call& call) {
  const auto left = call.string(0);
  const auto right = call.string(1);
  const bool isBounded = call.unit.function[call.id].operandCount == 4;
  if (left && right && !isBounded)
    return call.build.constant(call.type, std::clamp(left->compare(*right), -1, 1));
  if ((!left && !right) || !isOnlyTested(call) ||
      (left ? *left : *right).size() > kLongestKeyword ||
      (isBounded && call.unit.function.constantBits(call[2]).value_or(0) == 0))
    return {};
  const ValueId first = firstCharacter(call, 0);
  const ValueId isSame = call.build.compare(Predicate::Eq, first, firstCharacter(call, 1));
  return callOnlyIf(call, isSame, call.build.constant(call.type, 1));
}

ValueId compareWords(Call& call) {
  const uint64_t bytes = call.unit.function.constantBits(call[2]).value_or(0);
  if (!call.unit.module.target.takesAnyAddress || !isPowerOfTwo(bytes) || bytes > 8 ||
      !isOnlyTested(call))
    return {};
  Builder& build = call.build;
  const TypeId word = call.unit.module.types.integer(8 * bytes);
  const ValueId left = build.load(word, call[0], {});
  return build.resize(build.compare(Predicate::Ne, left, build.load(word, call[1], {})), call.type,
                      false);
}

ValueId copyConstant(Call& call) {
  const auto text = call.string(1);
  if (!text) return {};
  call.build.copyMemory(Op::MemCopy, call[0], {}, call[1], {},
                        call.build.constant(call.unit.module.types.intPtr(), text->size() + 1));
  return call[0];
}

ValueId appendConstant(Call& call) {
  const auto text = call.string(1);
  const TypeId word = call.unit.module.types.intPtr();
  const ValueId length =
      text ? callLibrary(call.unit, call.build, "strlen", word, {call[0]}) : ValueId();
  if (!length) return {};
  call.build.copyMemory(Op::MemCopy, call.build.ptrAdd(call[0], length), {}, call[1], {},
                        call.build.constant(word, text->size() + 1));
  return call[0];
}

// The cheaper function returns a different value, so the result must be unused.
ValueId printWith(Call& call, std::string_view name, std::initializer_list<ValueId> arguments) {
  return call.unit.function.isUnused(call.id)
             ? callLibrary(call.unit, call.build, name, kI32, arguments)
             : ValueId();
}

// A literal like `original`, but for its last character; or none.
ValueId shortenedLiteral(Call& call, ValueId original, std::string text) {
  Module& module = call.unit.module;
  const Value address = call.unit.function[original];
  if (address.op != Op::Global || module[address.global()].linkage != Linkage::Private) return {};
  // Being named after the original, it keeps its name when other functions change.
  const Name name = module.names.intern(fmt::format("{}.line", module.nameOf(address.global())));
  GlobalId id = module.find(name);
  text.pop_back();
  if (!id) {
    id = module.add({.name = name,
                     .linkage = Linkage::Private,
                     .type = module.types.array(kI8, text.size() + 1),
                     .isConstant = true,
                     .initializer = std::make_unique<Initializer>(
                         Initializer{.kind = Initializer::Bytes, .bytes = text})});
    call.unit.program.references.resize(module.globalCount());
  }
  const ValueId literal = call.unit.function.global(id);
  return readConstantString(module, call.unit.function, literal) == text ? literal : ValueId();
}

ValueId printVerbatim(Call& call, unsigned position) {
  const auto text = call.string(position);
  if (!text) return {};
  if (text->empty() && call.unit.function.isUnused(call.id))
    return call.build.constant(call.type, 0);
  if (text->size() == 1)
    return printWith(call, "putchar",
                     {call.build.constant(kI32, static_cast<uint8_t>((*text)[0]))});
  const ValueId line =
      text->ends_with('\n') ? shortenedLiteral(call, call[position], *text) : ValueId();
  return line ? printWith(call, "puts", {line}) : ValueId();
}

ValueId printText(Call& call) {
  return call.string(0).value_or("%").find('%') == std::string::npos ? printVerbatim(call, 0)
                                                                     : ValueId();
}

ValueId printCharacter(Call& call) {
  return call.string(0) == "%c" ? printWith(call, "putchar", {call[1]}) : ValueId();
}

ValueId printString(Call& call) {
  if (call.string(0) == "%s") return printVerbatim(call, 1);
  return call.string(0) == "%s\n" ? printWith(call, "puts", {call[1]}) : ValueId();
}

ValueId writeText(Call& call) {
  const auto text = call.string(1);
  if (!text || text->find('%') != std::string::npos) return {};
  return printWith(call, "fputs", {call[1], call[0]});
}

ValueId writeCharacter(Call& call) {
  return call.string(1) == "%c" ? printWith(call, "fputc", {call[2], call[0]}) : ValueId();
}

ValueId writeString(Call& call) {
  return call.string(1) == "%s" ? printWith(call, "fputs", {call[2], call[0]}) : ValueId();
}

// The product is the correctly rounded square. Like GCC's, it sets no `errno` on overflow.
ValueId square(Call& call) {
  if (call[1] != call.unit.function.floatConstant(call.type, 2)) return {};
  return call.build.binary(Op::FMul, call[0], call[0]);
}

// The instruction gives every result. The call stays, for negative numbers only, to set `errno`.
ValueId squareRoot(Call& call) {
  if (call.unit.function.isUnused(call.id)) return {};
  Builder& build = call.build;
  const ValueId root = build.unary(Op::Sqrt, call[0]);
  const ValueId isNegative = build.compare(Predicate::FOLt, call[0], build.constant(call.type, 0));
  callOnlyIf(call, isNegative, root);
  return root;
}

struct Replacement {
  std::string_view name;
  // The result, then the parameters: `p` a pointer, `i` an int, `w` a word, `l` a long long, `f` a
  // float, `d` a double and `k` the flag of a fortified function. A `*` at the end is a `va_list`.
  std::string_view types;
  ValueId (*replace)(Call&);
  Op op = Op::Undef;
};

constexpr Replacement kReplacements[] = {
    {"abs", "ii", asUnary, Op::Abs},
    {"labs", "ww", asUnary, Op::Abs},
    {"llabs", "ll", asUnary, Op::Abs},
    {"fabs", "dd", asUnary, Op::FAbs},
    {"fabsf", "ff", asUnary, Op::FAbs},
    {"sqrt", "dd", squareRoot},
    {"sqrtf", "ff", squareRoot},
    {"memcpy", "pppw", asBlockOperation, Op::MemCopy},
    {"memmove", "pppw", asBlockOperation, Op::MemMove},
    {"memset", "ppiw", asBlockOperation, Op::MemSet},
    {"strlen", "wp", length},
    {"strcmp", "ipp", compareStrings},
    {"strncmp", "ippw", compareStrings},
    {"memcmp", "ippw", compareWords},
    {"strcpy", "ppp", copyConstant},
    {"strcat", "ppp", appendConstant},
    {"printf", "ip", printText},
    {"printf", "ipi", printCharacter},
    {"printf", "ipp", printString},
    {"fprintf", "ipp", writeText},
    {"fprintf", "ippi", writeCharacter},
    {"fprintf", "ippp", writeString},
    {"__printf_chk", "ikp", printText},
    {"__printf_chk", "ikpi", printCharacter},
    {"__printf_chk", "ikpp", printString},
    {"__vprintf_chk", "ikp*", printText},
    {"__fprintf_chk", "ipkp", writeText},
    {"__fprintf_chk", "ipkpi", writeCharacter},
    {"__fprintf_chk", "ipkpp", writeString},
    {"__vfprintf_chk", "ipkp*", writeText},
    {"pow", "ddd", square},
    {"powf", "fff", square},
};

bool hasTypes(const Function& function, ValueId call, std::string_view letters) {
  constexpr std::string_view kLetters = "piwlfdk";
  const TypeId types[] = {kPtr, kI32, function.types().intPtr(), kI64, kF32, kF64, kI32};
  if (!letters.ends_with('*') && function[call].operandCount != letters.size()) return false;
  letters = letters.substr(0, letters.find('*'));
  if (function[call].operandCount < letters.size()) return false;
  for (unsigned i = 0; i < letters.size(); ++i) {
    if (function[i == 0 ? call : function.operand(call, i)].type !=
        types[kLetters.find(letters[i])])
      return false;
  }
  return true;
}

}  // namespace

bool simplifyLibraryCalls(Unit& unit) {
  Function& function = unit.function;
  std::vector<ValueId> calls;
  forEachGlobalUsed(function, [&](GlobalId id, ValueId address) {
    // A program's own function keeps its calls, unless its name is reserved for the library's.
    const Global& callee = unit.module[id];
    const bool isReserved = unit.module.nameOf(id).starts_with("__") && callee.isFunction() &&
                            !callee.has(kNoBuiltin) && unit.program.options.knowsLibrary;
    if (callee.isDefined() && !isReserved) return;
    for (const Use use : function.uses(address)) {
      if (use.position != 0 || function[use.user].op != Op::Call) continue;
      if (isReserved || unit.effects.traits(function, use.user) != 0) calls.push_back(use.user);
    }
  });
  bool changed = false;
  for (const ValueId id : calls) {
    const std::string_view name = unit.module.nameOf(directCallee(unit.module, function, id));
    const Replacement* row = std::ranges::find_if(kReplacements, [&](const Replacement& each) {
      return each.name == name && hasTypes(function, id, each.types);
    });
    if (row == std::end(kReplacements)) continue;
    Call call{unit,    Builder(function, id),
              id,      function[id].type,
              row->op, static_cast<unsigned>(row->types.find('k') - 1)};
    const ValueId result = row->replace(call);
    if (!result) continue;
    unit.remark(id, "replaced a call of '{}'", name);
    function.replace(id, result);
    changed = true;
  }
  return changed;
}

}  // namespace dagcc::ir
