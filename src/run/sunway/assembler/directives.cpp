// The assembler's directives: sections, data, symbols, and function and line information.
#include <algorithm>

#include "run/sunway/assembler/assembler.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

constexpr int64_t kLargestSection = kImageLimit - kCodeStart;
constexpr int kLargestAlignmentExponent = 24;

struct KnownSection {
  std::string_view name;  // It may be followed by a dot and anything.
  SectionKind kind;
};

constexpr KnownSection kKnownSections[] = {
    {".text", SectionKind::Code},
    {".rodata", SectionKind::Constants},
    {".data.rel.ro", SectionKind::Constants},
    {".eh_frame", SectionKind::Constants},
    {".init_array", SectionKind::Constructors},
    {".fini_array", SectionKind::Destructors},
    {".tdata", SectionKind::ThreadLocals},
    {".tbss", SectionKind::ThreadLocals},
    {".data", SectionKind::Variables},
    {".sdata", SectionKind::Variables},
    {".bss", SectionKind::Zeros},
    {".sbss", SectionKind::Zeros},
};

SectionKind kindOfSection(std::string_view name, std::string_view flags) {
  for (const auto& [known, kind] : kKnownSections) {
    if (name == known || (name.starts_with(known) && name[known.size()] == '.')) return kind;
  }
  if (flags.find('x') != std::string_view::npos) return SectionKind::Code;
  if (flags.find('T') != std::string_view::npos) return SectionKind::ThreadLocals;
  if (flags.find('w') != std::string_view::npos) return SectionKind::Variables;
  return SectionKind::Constants;
}

// Information for debuggers and linkers, which does not affect execution.
constexpr std::string_view kDescriptions[] = {
    ".size",  ".type",   ".frame",     ".mask",     ".fmask", ".eflag",
    ".ident", ".hidden", ".protected", ".internal", ".arch",
};

constexpr std::string_view kAssemblerModes[] = {
    "reorder", "noreorder", "at",   "noat",   "macro",
    "nomacro", "volatile",  "move", "nomove", "novolatile",
};

bool isOneOf(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

struct Assembler::Directive {
  std::string_view name;
  void (*read)(Assembler&);
};

void Assembler::directive(std::string_view name, SourceLoc loc) {
  using A = Assembler;
  static constexpr Directive kDirectives[] = {
      {".loc", [](A& a) { a.sourceLine(); }},
      {".byte", [](A& a) { a.integers(1, false); }},
      {".2byte", [](A& a) { a.integers(2, false); }},
      {".4byte", [](A& a) { a.integers(4, false); }},
      {".8byte", [](A& a) { a.integers(8, false); }},
      {".word", [](A& a) { a.integers(2, true); }},
      {".short", [](A& a) { a.integers(2, true); }},
      {".long", [](A& a) { a.integers(4, true); }},
      {".quad", [](A& a) { a.integers(8, true); }},
      {".gprel32", [](A& a) { a.integers(4, true, FixupKind::GpRelative32); }},
      {".ascii", [](A& a) { a.strings(false); }},
      {".asciz", [](A& a) { a.strings(true); }},
      {".string", [](A& a) { a.strings(true); }},
      {".zero", [](A& a) { a.fill(); }},
      {".space", [](A& a) { a.fill(); }},
      {".skip", [](A& a) { a.fill(); }},
      {".align", [](A& a) { a.align(true); }},
      {".p2align", [](A& a) { a.align(true); }},
      {".balign", [](A& a) { a.align(false); }},
      {".text", [](A& a) { a.enterSection(".text"); }},
      {".data", [](A& a) { a.enterSection(".data"); }},
      {".bss", [](A& a) { a.enterSection(".bss"); }},
      {".section", [](A& a) { a.namedSection(); }},
      {".pushsection", [](A& a) { a.pushSection(); }},
      {".popsection", [](A& a) { a.popSection(); }},
      {".previous", [](A& a) { a.previousSection(); }},
      {".globl", [](A& a) { a.bind(Binding::Global); }},
      {".global", [](A& a) { a.bind(Binding::Global); }},
      {".weak", [](A& a) { a.bind(Binding::Weak); }},
      {".local", [](A& a) { a.bind(Binding::Local); }},
      {".comm", [](A& a) { a.common(false); }},
      {".lcomm", [](A& a) { a.common(true); }},
      {".set", [](A& a) { a.set(); }},
      {".equ", [](A& a) { a.set(); }},
      {".ent", [](A& a) { a.beginFunction(); }},
      {".end", [](A& a) { a.endFunction(); }},
      {".prologue", [](A& a) { a.prologue(); }},
      {".file", [](A& a) { a.sourceFile(); }},
  };
  const auto* known = std::ranges::find(kDirectives, name, &Directive::name);
  if (known != std::end(kDirectives)) {
    known->read(*this);
  } else if (name.starts_with(".cfi_")) {
    callFrameDirective(name);
  } else if (isOneOf(kDescriptions, name)) {
    scanner_.skipStatement();
  } else {
    reject(loc, "unknown directive '{}'", name);
  }
}

void Assembler::enterSection(std::string_view name, std::string_view flags) {
  SectionId& id = sections_[name];
  if (!id) id = objects_.sections.add({.name = name, .kind = kindOfSection(name, flags)});
  previousSection_ = section_ ? section_ : id;
  section_ = id;
}

void Assembler::namedSection() {
  const std::string_view name = scanner_.word();
  const std::string_view flags = scanner_.accept(',') ? scanner_.word() : "";
  enterSection(name, flags);
  scanner_.skipStatement();
}

void Assembler::pushSection() {
  sectionStack_.push_back(section_);
  namedSection();
}

void Assembler::popSection() {
  if (sectionStack_.empty()) reject(scanner_.loc(), "there is no '.pushsection' to undo");
  section_ = sectionStack_.back();
  sectionStack_.pop_back();
}

void Assembler::previousSection() { std::swap(section_, previousSection_); }

void Assembler::alignTo(uint64_t alignment) {
  section().alignment = std::max(section().alignment, alignment);
  const uint64_t aligned = alignUp(section().size, alignment);
  if (section().kind != SectionKind::Code) section().size = aligned;
  while (section().size < aligned) emit({.execute = doNothing});
}

void Assembler::align(bool isExponent) {
  const SourceLoc loc = scanner_.loc();
  const uint64_t alignment = isExponent ? 1 << constant(0, kLargestAlignmentExponent, "alignment")
                                        : constant(1, 1 << kLargestAlignmentExponent, "alignment");
  if (!isPowerOfTwo(alignment)) reject(loc, "alignment {} is not a power of two", alignment);
  alignTo(alignment);
}

void Assembler::reserve(uint64_t count, SourceLoc loc) {
  if (section().kind == SectionKind::Code) {
    reject(loc, "the simulator does not encode instructions, so a code section cannot hold data");
  }
  if (section().size + count > kLargestSection) reject(loc, "this section is too large");
  section().size += count;
}

void Assembler::emitBytes(std::string_view bytes, SourceLoc loc) {
  const uint64_t offset = section().size;
  reserve(bytes.size(), loc);
  if (section().kind != SectionKind::Zeros) {
    section().bytes.resize(offset);
    section().bytes += bytes;
  } else if (bytes.find_first_not_of('\0') != std::string_view::npos) {
    reject(loc, "'{}' can hold only zeros", section().name);
  }
}

void Assembler::integers(unsigned size, bool selfAligning, FixupKind kind) {
  if (selfAligning) {
    // As in GNU as, a label just before the padding moves to the data after it.
    Symbol* label = lastLabel_ ? &objects_.symbols[lastLabel_] : nullptr;
    const bool moves = label && label->section == section_ && label->offset == section().size;
    alignTo(size);
    if (moves) label->offset = section().size;
  }
  do {
    const SourceLoc loc = scanner_.loc();
    const Expression value = expression();
    const uint64_t offset = section().size;
    if (value.isConstant() && !fitsInBytes(value.addend, size)) {
      reject(loc, "{} does not fit in {} bits", value.addend, 8 * size);
    }
    emitBytes({reinterpret_cast<const char*>(&value.addend), size}, loc);
    if (!value.isConstant()) {
      if (section().kind == SectionKind::Zeros) {
        reject(loc, "'{}' can hold only zeros", section().name);
      }
      objects_.fixups.push_back({kind, section_, offset, value, loc, size});
    }
  } while (scanner_.accept(','));
}

void Assembler::strings(bool terminated) {
  do {
    const SourceLoc loc = scanner_.loc();
    std::string bytes = scanner_.string();
    if (terminated) bytes += '\0';
    emitBytes(bytes, loc);
  } while (scanner_.accept(','));
}

void Assembler::fill() {
  const SourceLoc loc = scanner_.loc();
  const int64_t count = constant(0, kLargestSection, "size");
  const auto filler = static_cast<char>(scanner_.accept(',') ? constant(-128, 255, "byte") : 0);
  if (filler == 0) {
    reserve(count, loc);
  } else {
    emitBytes(std::string(count, filler), loc);
  }
}

void Assembler::bind(Binding binding) {
  do {
    Binding& current = objects_.symbols[nextSymbol()].binding;
    if (current != Binding::Weak || binding != Binding::Global) current = binding;
  } while (scanner_.accept(','));
}

void Assembler::common(bool isLocal) {
  const SourceLoc loc = scanner_.loc();
  const SymbolId id = nextSymbol();
  scanner_.expect(',');
  const uint64_t size = constant(0, kLargestSection, "size");
  const uint64_t alignment =
      scanner_.accept(',') ? constant(1, 1 << kLargestAlignmentExponent, "alignment") : 8;
  if (!isPowerOfTwo(alignment)) reject(loc, "alignment {} is not a power of two", alignment);

  Symbol& symbol = define(id, Definition::Common, loc);
  symbol.commonSize = std::max(symbol.commonSize, size);
  symbol.commonAlignment = std::max(symbol.commonAlignment, alignment);
  if (symbol.binding == Binding::Default) {
    symbol.binding = isLocal ? Binding::Local : Binding::Global;
  }
}

void Assembler::set() {
  const SourceLoc loc = scanner_.loc();
  const std::string_view name = scanner_.name("a symbol or a mode");
  if (scanner_.accept(',')) {
    defineAlias(symbolNamed(name, loc), loc);
  } else if (!isOneOf(kAssemblerModes, name)) {
    reject(loc, "unknown mode '{}'", name);
  }
}

void Assembler::beginFunction() {
  function_ = nextSymbol();
  location_.function = addName(objects_.symbols[function_].name);
  scanner_.skipStatement();
}

void Assembler::endFunction() {
  const SourceLoc loc = scanner_.loc();
  const SymbolId ended = nextSymbol();
  const bool matches = ended == function_;
  function_ = {};
  location_ = {};
  if (!matches) reject(loc, "there is no '.ent {}' to end", objects_.symbols[ended].name);
}

void Assembler::prologue() {
  if (!function_) reject(scanner_.loc(), "'.prologue' must be between '.ent' and '.end'");
  const bool setsGp = constant(0, 1, "prologue kind") == 1;
  objects_.symbols[function_].prologue = setsGp ? Prologue::SetsGp : Prologue::NeedsNoGp;
}

void Assembler::sourceFile() {
  if (scanner_.atNumber()) {
    const int64_t number = constant(0, INT32_MAX, "file number");
    std::string path = scanner_.string();
    if (scanner_.peek() == '"') path = scanner_.string();  // The first string was its directory.
    sourceFiles_[number] = addName(path);
  }
  scanner_.skipStatement();
}

void Assembler::sourceLine() {
  const SourceLoc loc = scanner_.loc();
  const int64_t number = constant(0, INT32_MAX, "file number");
  const auto file = sourceFiles_.find(number);
  if (file == sourceFiles_.end()) reject(loc, "no '.file' has the number {}", number);
  location_.file = file->second;
  location_.line = constant(0, INT32_MAX, "line");
  scanner_.skipStatement();
}

}  // namespace dagcc::sim
