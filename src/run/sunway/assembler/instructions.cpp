// Parses an instruction's operands, as its row in the opcode tables describes them, and then its
// relocation. There are no macro instructions: what the hardware cannot encode is an error.
#include <algorithm>
#include <charconv>

#include "run/sunway/assembler/assembler.h"
#include "support/bits.h"

namespace dagcc::sim {

struct Assembler::Parsed {
  const Opcode* opcode = nullptr;
  Instruction in;
  Expression value;  // The displacement or the branch target.
  SourceLoc valueLoc;

  bool has(char letter) const { return opcode->operands.find(letter) != std::string_view::npos; }
};

namespace {

struct ThreadRelocation {
  std::string_view name;
  FixupKind kind;
};
// A program here is one module, so the argument of `__tls_get_addr` needs only an offset.
constexpr ThreadRelocation kThreadRelocations[] = {
    {"tprelhi", FixupKind::ThreadHigh},     {"tprello", FixupKind::ThreadLow},
    {"dtprelhi", FixupKind::ModuleHigh},    {"dtprello", FixupKind::ModuleLow},
    {"gottprel", FixupKind::ThreadLiteral}, {"tlsgd", FixupKind::ThreadLiteral},
    {"tlsldm", FixupKind::ModuleLiteral}};

constexpr Operand kFloatZero = kFirstFloat + kZero;

std::optional<unsigned> wholeNumber(std::string_view digits, int base) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return value;
}

std::optional<Operand> registerNamed(std::string_view name) {
  constexpr std::pair<std::string_view, Operand> kAliases[] = {
      {"$fp", 15}, {"$at", 28}, {"$gp", kGlobalPointer}, {"$sp", kStackPointer}};
  if (!name.starts_with('$')) return std::nullopt;
  const bool isFloat = name.starts_with("$f");
  const std::optional<unsigned> number = wholeNumber(name.substr(isFloat ? 2 : 1), 10);
  if (number && *number <= kZero) return *number + (isFloat ? kFirstFloat : 0);
  for (const auto& [alias, operand] : kAliases) {
    if (name == alias) return operand;
  }
  return std::nullopt;
}

Operand asDestination(Operand operand) {
  return operand == kZero || operand == kFloatZero ? operand + (kDiscard - kZero) : operand;
}

// `ext0b` to `ext7b` are other names for `extlb` to `exthl`; likewise for `ins` and `mask`.
std::string letteredName(std::string_view mnemonic) {
  const size_t digit = mnemonic.size() - 2;
  if (mnemonic.size() < 5 || mnemonic[digit] < '0' || mnemonic[digit] > '7' ||
      !mnemonic.ends_with('b')) {
    return "";
  }
  const int form = mnemonic[digit] - '0';
  return fmt::format("{}{}{}", mnemonic.substr(0, digit), "lh"[form / 4], "bhwl"[form % 4]);
}

}  // namespace

const Opcode& Assembler::findOpcode(std::string_view mnemonic, SourceLoc loc,
                                    Instruction& in) const {
  auto found = opcodes_.find(mnemonic);
  if (found == opcodes_.end()) found = opcodes_.find(letteredName(mnemonic));
  if (found != opcodes_.end()) return *found->second;
  if (mnemonic.size() == 6 && mnemonic.starts_with("vlog")) {
    if (const std::optional<unsigned> table = wholeNumber(mnemonic.substr(4), 16)) {
      in.immediate = *table;
      return *opcodes_.at("vlog??");
    }
  }
  reject(loc, "core3 has no instruction '{}'", mnemonic);
}

void Assembler::instruction(std::string_view mnemonic, SourceLoc loc) {
  Parsed parsed;
  Instruction& in = parsed.in;
  const Opcode& opcode = findOpcode(mnemonic, loc, in);
  if (section().kind != SectionKind::Code) {
    reject(loc, "'{}' is not a section for instructions", section().name);
  }
  parsed.opcode = &opcode;
  in.execute = opcode.execute;
  in.cost = opcode.cost;
  if (parsed.has('A') || parsed.has('B')) in.a = in.b = in.c = kFloatZero;
  for (size_t i = 0; i < opcode.operands.size(); ++i) {
    if (i > 0) scanner_.expect(',');
    operand(opcode.operands[i], parsed);
  }

  if (const std::optional<FixupKind> kind = relocation(parsed)) {
    objects_.fixups.push_back({*kind, section_, section().size, parsed.value, parsed.valueLoc});
  } else if (parsed.has('m') || parsed.has('n')) {
    const int64_t reach = parsed.has('m') ? 32768 : 2048;
    const int64_t displacement = parsed.value.addend;
    if (!parsed.value.isConstant()) reject(parsed.valueLoc, "a symbol needs a relocation here");
    if (displacement < -reach || displacement >= reach) {
      reject(parsed.valueLoc, "displacement {} is outside {}..{}", displacement, -reach, reach - 1);
    }
    in.immediate = displacement;
  }

  const bool isPrefetch = in.cost == Cost::Load && in.d % kFirstFloat == kDiscard;
  emit(isPrefetch ? Instruction{.execute = doNothing} : in);
}

void Assembler::operand(char letter, Parsed& parsed) {
  Instruction& in = parsed.in;
  const SourceLoc loc = scanner_.loc();
  const bool isFloat = letter >= 'A' && letter <= 'Z';
  switch (letter) {
    case 'a':
    case 'A': in.a = anyRegister(isFloat); break;
    case 'B': in.b = anyRegister(isFloat); break;
    case 'b':
    case 'L': in.b = registerOrLiteral(isFloat, 255); break;
    case 'c':
    case 'C': in.c = anyRegister(isFloat); break;
    case 'K': in.c = registerOrLiteral(isFloat, 31); break;
    case 'd':
    case 'D':
    case 'E': in.d = asDestination(anyRegister(isFloat)); break;
    case '4':
    case '8': in.immediate = constant(0, letter - '1', "lane"); break;
    case '#': in.immediate = constant(0, 255, "function"); break;
    case 'm':
    case 'n': memoryOperand(parsed); break;
    case 'j': jumpOperand(parsed); break;
    case 't':
      parsed.valueLoc = loc;
      parsed.value = expression();
      if (!parsed.value.plus || parsed.value.minus) reject(loc, "expected a label");
      break;
    default: fault("'{}' has an unknown kind of operand", parsed.opcode->mnemonic);
  }
  if (letter == 'E' && (in.d == in.a || in.d == in.b || in.d == in.c)) {
    reject(loc, "the destination of '{}' must differ from its sources", parsed.opcode->mnemonic);
  }
}

Operand Assembler::anyRegister(bool isFloat) {
  const SourceLoc loc = scanner_.loc();
  const std::string_view what = isFloat ? "a floating-point register" : "an integer register";
  const std::string_view name = scanner_.name(what);
  const std::optional<Operand> found = registerNamed(name);
  if (!found || (*found >= kFirstFloat) != isFloat) {
    reject(loc, "expected {}, not '{}'", what, name);
  }
  return *found;
}

Operand Assembler::registerOrLiteral(bool isFloat, int64_t highest) {
  if (scanner_.peek() == '$') return anyRegister(isFloat);
  return kFirstLiteral + constant(0, highest, "literal");
}

void Assembler::memoryOperand(Parsed& parsed) {
  parsed.valueLoc = scanner_.loc();
  if (scanner_.peek() != '(') parsed.value = expression();
  if (parsed.value.isConstant() && scanner_.atEndOfStatement()) return;  // The base is $31.
  scanner_.expect('(');
  parsed.in.a = anyRegister(false);
  scanner_.expect(')');
}

void Assembler::jumpOperand(Parsed& parsed) {
  scanner_.expect('(');
  parsed.in.a = anyRegister(false);
  scanner_.expect(')');
  if (scanner_.accept(',')) expression();  // A hint to the branch predictor.
}

// Parses an optional relocation, `!name` or `!name!N`, and returns the fixup that it needs.
std::optional<FixupKind> Assembler::relocation(Parsed& parsed) {
  const SourceLoc loc = scanner_.loc();
  if (!scanner_.accept('!')) {
    return parsed.has('t') ? std::optional(FixupKind::Branch) : std::nullopt;
  }
  const std::string_view name = scanner_.name("a relocation");
  const std::string_view mnemonic = parsed.opcode->mnemonic;
  const bool isNumbered = scanner_.accept('!');
  const uint64_t number = isNumbered ? constant(1, INT64_MAX, "relocation number") : 0;

  const auto require = [&](bool fits, bool mayHaveNumber) {
    if (!fits) reject(loc, "'!{}' does not apply to this '{}'", name, mnemonic);
    if (isNumbered && !mayHaveNumber) reject(loc, "'!{}' takes no number", name);
  };
  const auto sequence = [&]() -> RelocationSequence& {
    if (!isNumbered) reject(loc, "'!{}' needs a number", name);
    return sequences_[number];
  };
  const auto claim = [&](SourceLoc& role) {
    if (role) reject(loc, "'!{}!{}' is already on another '{}'", name, number, mnemonic);
    role = loc;
  };
  const bool isOfSymbol = parsed.has('m') && parsed.value.plus && !parsed.value.minus;

  if (name == "gprelhigh" || name == "gprellow") {
    require(isOfSymbol && (name == "gprelhigh") == (mnemonic == "ldih"), false);
    return mnemonic == "ldih" ? FixupKind::GpHigh : FixupKind::GpLow;
  }
  if (const auto* row = std::ranges::find(kThreadRelocations, name, &ThreadRelocation::name);
      row != std::end(kThreadRelocations)) {
    require(isOfSymbol && (mnemonic == "ldih") == name.ends_with("hi"), name.starts_with("tls"));
    return row->kind;
  }
  if (name == "samegp") {
    require(mnemonic == "br" || mnemonic == "bsr", false);
    return FixupKind::SameGpBranch;
  }
  if (name == "literal") {
    require(isOfSymbol && mnemonic == "ldl", true);
    if (isNumbered) claim(sequence().literal);
    return FixupKind::Literal;
  }
  if (name == "lituse_jsr" || name == "lituse_jsrdirect" || name == "lituse_base" ||
      name == "lituse_bytoff" || name == "lituse_addr" || name == "lituse_tlsgd" ||
      name == "lituse_tlsldm") {
    require(name.starts_with("lituse_jsr") ? parsed.has('j') : !parsed.has('t'), true);
    sequence().use = loc;
    return std::nullopt;
  }
  if (name != "gpdisp") reject(loc, "unknown relocation '!{}'", name);

  const bool addsNothing = parsed.value.isConstant() && parsed.value.addend == 0;
  require((mnemonic == "ldih" || mnemonic == "ldi") && addsNothing, true);
  RelocationSequence& pair = sequence();
  claim(mnemonic == "ldih" ? pair.high : pair.low);
  if (mnemonic == "ldi") {
    pair.lowFixup = objects_.fixups.size();
    return FixupKind::GpDistanceLow;
  }
  parsed.value.plus = pair.highLabel = here();
  return FixupKind::GpDistanceHigh;
}

void Assembler::finishRelocations() {
  for (const auto& [number, sequence] : sequences_) {
    if (sequence.use && !sequence.literal) {
      diagnostics_.error(sequence.use, "there is no '!literal!{}' for this to use", number);
    }
    if (sequence.high && sequence.low) {
      objects_.fixups[sequence.lowFixup].value.plus = sequence.highLabel;
    } else if (sequence.high || sequence.low) {
      diagnostics_.error(sequence.high ? sequence.high : sequence.low,
                         "'!gpdisp!{}' has no '{}' to pair with", number,
                         sequence.high ? "ldi" : "ldih");
    }
  }
}

void Assembler::emit(const Instruction& in) {
  Section& code = section();
  code.code.push_back(in);
  code.locations.push_back(location_.line != 0
                               ? location_
                               : DebugLocation{location_.function, listingName_, scanner_.line()});
  code.locations.back().frame = frame_;
  code.size += 4;
}

}  // namespace dagcc::sim
