#include "run/sunway/assembler/linker.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>
#include <unordered_map>

#include "run/libc/signals.h"
#include "run/sunway/isa/opcodes.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace {

constexpr unsigned kLongestAliasChain = 64;
constexpr unsigned kBranchBits = 21;

const Instruction* returnToHost(Machine& /*machine*/, const Instruction* /*in*/) { return nullptr; }

const Instruction* runOffTheEnd(Machine& /*machine*/, const Instruction* /*in*/) {
  stop(Signal::Illegal, "execution ran past the last instruction");
}

constexpr Instruction kEndOfCode{.execute = runOffTheEnd, .cost = Cost::DirectJump};

// A displacement is split so that `ldih` of the high half and `ldi` of the low one add up to it.
int64_t lowHalf(int64_t value) { return signExtend(value, 16); }
int64_t highHalf(int64_t value) { return (value - lowHalf(value)) >> 16; }

// `.init_array.00101` comes before `.init_array.00200`, and both before `.init_array`.
unsigned priorityOf(const Section& section) {
  unsigned priority = UINT32_MAX;
  if (section.kind == SectionKind::Constructors || section.kind == SectionKind::Destructors) {
    const std::string_view suffix = section.name.substr(section.name.rfind('.') + 1);
    std::from_chars(suffix.begin(), suffix.end(), priority);
  }
  return priority;
}

// Of two definitions of one name the stronger is kept: strong over common, and common over weak.
int strengthOf(const Symbol& symbol) {
  return symbol.binding == Binding::Weak ? 0 : symbol.definition == Definition::Common ? 1 : 2;
}

bool isExported(const Symbol& symbol) {
  return symbol.binding == Binding::Global || symbol.binding == Binding::Weak;
}

class Linker {
 public:
  Linker(Objects objects, const FindInLibrary& findInLibrary, Diagnostics& diagnostics)
      : objects_(std::move(objects)), findInLibrary_(findInLibrary), diagnostics_(diagnostics) {}

  Program run() {
    program_.names = std::move(objects_.names);
    appendCode({.execute = returnToHost, .cost = Cost::Library}, {});
    collectGlobals();
    defineSectionBounds();
    importMissingSymbols();
    allocateCommons();
    allocateGot();
    layOut();
    findEntry();
    stopAfterErrors();
    for (const Fixup& fixup : objects_.fixups) apply(fixup);
    stopAfterErrors();
    collectData();
    return std::move(program_);
  }

 private:
  void stopAfterErrors() const {
    if (diagnostics_.errorCount() > 0) throw InputRejected{};
  }

  // Symbols.

  void collectGlobals() {
    for (const SymbolId id : objects_.symbols.ids()) {
      const Symbol& symbol = objects_.symbols[id];
      if (!isExported(symbol) || symbol.definition == Definition::None) continue;
      const auto [entry, isNew] = globals_.try_emplace(symbol.name, id);
      if (isNew) continue;
      Symbol& known = objects_.symbols[entry->second];
      if (strengthOf(symbol) > strengthOf(known)) {
        entry->second = id;
      } else if (strengthOf(symbol) == 2) {
        diagnostics_.error(symbol.loc, "'{}' is defined twice", symbol.name)
            .note(known.loc, "the first definition is here");
      } else if (known.definition == Definition::Common) {
        known.commonSize = std::max(known.commonSize, symbol.commonSize);
        known.commonAlignment = std::max(known.commonAlignment, symbol.commonAlignment);
      }
    }
  }

  // `__start_NAME` and `__stop_NAME` let a program walk what its files put into a section.
  void defineSectionBounds() {
    for (const SymbolId id : objects_.symbols.ids()) {
      Symbol& symbol = objects_.symbols[id];
      const bool isStart = symbol.name.starts_with("__start_");
      if ((!isStart && !symbol.name.starts_with("__stop_")) ||
          resolve(id).definition != Definition::None)
        continue;
      const std::string_view name = symbol.name.substr(symbol.name.find('_', 2) + 1);
      for (const SectionId section : objects_.sections.ids()) {
        if (objects_.sections[section].name != name || (isStart && symbol.section)) continue;
        symbol.definition = Definition::Label;
        symbol.binding = Binding::Local;
        symbol.section = section;
        symbol.offset = isStart ? 0 : objects_.sections[section].size;
      }
    }
  }

  // The definition that a reference to the symbol resolves to, or the symbol itself if it is
  // undefined.
  const Symbol& resolve(SymbolId id) const {
    const Symbol& symbol = objects_.symbols[id];
    if (!isExported(symbol) && symbol.definition != Definition::None) return symbol;
    const auto global = globals_.find(symbol.name);
    return global == globals_.end() ? symbol : objects_.symbols[global->second];
  }

  // The same, following aliases.
  const Symbol& resolveAliases(SymbolId id) const {
    const Symbol* symbol = &resolve(id);
    for (unsigned i = 0; i < kLongestAliasChain && symbol->alias.plus; ++i) {
      symbol = &resolve(symbol->alias.plus);
    }
    return *symbol;
  }

  void importMissingSymbols() {
    for (const Fixup& fixup : objects_.fixups) import(fixup.value, fixup.loc);
    for (const Symbol& symbol : objects_.symbols) import(symbol.alias, symbol.loc);
  }

  void import(const Expression& expression, SourceLoc loc) {
    for (const SymbolId id : {expression.plus, expression.minus}) {
      if (!id || resolve(id).definition != Definition::None) continue;
      const Symbol& symbol = objects_.symbols[id];
      if (imports_.contains(symbol.name)) continue;
      if (const std::optional<LibrarySymbol> found = findInLibrary_(symbol.name)) {
        imports_[symbol.name] = found->variable ? found->variable : appendCode(found->entry, {});
      } else if (symbol.binding != Binding::Weak) {
        diagnostics_.error(loc, "undefined symbol '{}'", symbol.name);
        imports_[symbol.name] = 0;
      }
    }
  }

  Address addressOf(const Symbol& symbol, unsigned depth = 0) {
    if (symbol.definition == Definition::None) {
      const auto import = imports_.find(symbol.name);
      return import == imports_.end() ? 0 : import->second;
    }
    if (symbol.definition != Definition::Alias) {
      return objects_.sections[symbol.section].address + symbol.offset;
    }
    if (depth == kLongestAliasChain) {
      diagnostics_.fatal(symbol.loc, "'{}' is defined in terms of itself", symbol.name);
    }
    return evaluate(symbol.alias, depth + 1);
  }

  uint64_t evaluate(const Expression& expression, unsigned depth = 0) {
    const Address plus = expression.plus ? addressOf(resolve(expression.plus), depth) : 0;
    const Address minus = expression.minus ? addressOf(resolve(expression.minus), depth) : 0;
    return plus - minus + expression.addend;
  }

  void findEntry() {
    program_.entryIsMain = !globals_.contains("_start");
    const auto entry = globals_.find(program_.entryIsMain ? "main" : "_start");
    if (entry == globals_.end()) diagnostics_.fatal({}, "the program has no global 'main'");
    program_.entry = addressOf(objects_.symbols[entry->second]);
  }

  // Layout.

  void allocateCommons() {
    for (const SymbolId id : objects_.symbols.ids()) {
      Symbol& symbol = objects_.symbols[id];
      if (symbol.definition != Definition::Common || &resolve(id) != &symbol) continue;
      symbol.section = objects_.sections.add({.name = ".bss",
                                              .kind = SectionKind::Zeros,
                                              .alignment = symbol.commonAlignment,
                                              .size = symbol.commonSize});
    }
  }

  // The global offset table (GOT), from which `!literal` loads addresses. gp points into it.
  void allocateGot() {
    for (const Fixup& fixup : objects_.fixups) {
      if (fixup.kind == FixupKind::Literal || fixup.kind >= FixupKind::ThreadLiteral)
        gotSlot(fixup);
    }
    const uint64_t size = 8 * gotSlots_.size();
    got_ = objects_.sections.add({.name = ".got",
                                  .kind = SectionKind::Constants,
                                  .alignment = 8,
                                  .size = size,
                                  .bytes = std::string(size, 0)});
  }

  uint64_t gotSlot(const Fixup& fixup) {
    const std::tuple key(fixup.kind, &resolve(fixup.value.plus), fixup.value.addend);
    return gotSlots_.try_emplace(key, 8 * gotSlots_.size()).first->second;
  }

  Address gp() const { return objects_.sections[got_].address + 0x8000; }

  Address appendCode(const Instruction& in, DebugLocation location) {
    program_.code.push_back(in);
    program_.code.back().index = program_.code.size() - 1;
    program_.locations.push_back(location);
    return program_.code.back().address();
  }

  void layOutCode(Section& section) {
    while (addressOfInstruction(program_.code.size()) % section.alignment != 0) {
      appendCode(kEndOfCode, {});
    }
    section.address = addressOfInstruction(program_.code.size());
    for (size_t i = 0; i < section.code.size(); ++i)
      appendCode(section.code[i], section.locations[i]);
    appendCode(kEndOfCode, section.locations.empty() ? DebugLocation{} : section.locations.back());
  }

  void layOut() {
    for (Section& section : objects_.sections) order_.push_back(&section);
    std::ranges::stable_sort(order_, {}, [](const Section* section) {
      const std::string_view ownName = section->name.starts_with('.') ? "" : section->name;
      return std::tuple(section->kind, priorityOf(*section), ownName);
    });
    for (Section* section : order_) {
      if (section->kind == SectionKind::Code) layOutCode(*section);
    }
    Address next = addressOfInstruction(program_.code.size());
    const auto place = [&](SectionKind first, SectionKind last) {
      const Address start = next = alignUp(next, kPageSize);
      for (Section* section : order_) {
        if (section->kind < first || section->kind > last) continue;
        section->address = alignUp(next, section->alignment);
        next = section->address + section->size;
      }
      return start;
    };
    program_.constantsStart = place(SectionKind::Constants, SectionKind::Destructors);
    ThreadImage& image = program_.threadImage;
    for (const Section* section : order_) {
      if (section->kind == SectionKind::ThreadLocals)
        image.alignment = std::max(image.alignment, section->alignment);
    }
    next = alignUp(next, image.alignment);
    image.start = place(SectionKind::ThreadLocals, SectionKind::ThreadLocals);
    image.size = next - image.start;
    program_.variablesStart = place(SectionKind::Variables, SectionKind::Zeros);
    program_.end = next;
    if (next > kImageLimit) {
      diagnostics_.fatal({}, "the program takes {} MiB, and the simulator has room for {}",
                         (next - kCodeStart) >> 20, (kImageLimit - kCodeStart) >> 20);
    }
  }

  void collectData() {
    for (Section* section : order_) {
      if (section->kind == SectionKind::Constructors) addEntries(*section, program_.constructors);
      if (section->kind == SectionKind::Destructors) addEntries(*section, program_.destructors);
      if (!section->bytes.empty()) {
        program_.data.push_back({section->address, std::move(section->bytes)});
      }
    }
  }

  static void addEntries(const Section& section, std::vector<Address>& functions) {
    for (size_t offset = 0; offset + 8 <= section.bytes.size(); offset += 8) {
      std::memcpy(&functions.emplace_back(), &section.bytes[offset], 8);
    }
  }

  // Relocation.

  void checkThreadLocality(const Fixup& fixup) {
    if (!fixup.value.plus) return;
    const Symbol& symbol = resolveAliases(fixup.value.plus);
    const bool isThreadLocal =
        symbol.section && objects_.sections[symbol.section].kind == SectionKind::ThreadLocals;
    if (isThreadLocal == (fixup.kind >= FixupKind::ThreadHigh)) return;
    diagnostics_.error(fixup.loc, "'{}' is {}thread-local, but this use takes it {}to be",
                       symbol.name, isThreadLocal ? "" : "not ", isThreadLocal ? "not " : "");
  }

  void apply(const Fixup& fixup) {
    checkThreadLocality(fixup);
    Section& section = objects_.sections[fixup.section];
    if (section.kind == SectionKind::Code) {
      const Address address = section.address + fixup.offset;
      program_.code[(address - kCodeStart) / 4].immediate = immediateFor(fixup, address);
      return;
    }
    const int64_t value = fixup.kind == FixupKind::Data ? evaluate(fixup.value) : fromGp(fixup);
    if (!fitsInBytes(value, fixup.size)) {
      diagnostics_.error(fixup.loc, "{:#x} does not fit in {} bits", value, 8 * fixup.size);
    }
    std::memcpy(&section.bytes[fixup.offset], &value, fixup.size);
  }

  int64_t immediateFor(const Fixup& fixup, Address address) {
    const ThreadImage& image = program_.threadImage;
    const auto inModule = [&] { return evaluate(fixup.value) - image.start; };
    switch (fixup.kind) {
      case FixupKind::GpHigh: return highHalf(fromGp(fixup));
      case FixupKind::GpLow: return lowHalf(fromGp(fixup));
      case FixupKind::GpDistanceHigh: return highHalf(-fromGp(fixup));
      case FixupKind::GpDistanceLow: return lowHalf(-fromGp(fixup));
      case FixupKind::Literal: return fillGotSlot(fixup, evaluate(fixup.value));
      case FixupKind::ThreadHigh: return highHalf(image.alignment + inModule());
      case FixupKind::ThreadLow: return lowHalf(image.alignment + inModule());
      case FixupKind::ModuleHigh: return highHalf(inModule());
      case FixupKind::ModuleLow: return lowHalf(inModule());
      case FixupKind::ThreadLiteral: return fillGotSlot(fixup, image.alignment + inModule());
      case FixupKind::ModuleLiteral: return fillGotSlot(fixup, image.alignment);
      default: return branchDistance(fixup, address);
    }
  }

  // Returns the slot's distance from gp.
  int64_t fillGotSlot(const Fixup& fixup, uint64_t value) {
    Section& table = objects_.sections[got_];
    const uint64_t slot = gotSlot(fixup);
    std::memcpy(&table.bytes[slot], &value, sizeof value);
    return table.address + slot - gp();
  }

  int64_t fromGp(const Fixup& fixup) {
    const int64_t distance = evaluate(fixup.value) - gp();
    const Symbol* symbol = fixup.value.plus ? &resolveAliases(fixup.value.plus) : nullptr;
    if (symbol && symbol->definition == Definition::None) {
      diagnostics_.error(fixup.loc, "'{}' is outside the program, so only '!literal' reaches it",
                         symbol->name);
    } else if (!fitsSigned(distance, 32) || !fitsSigned(highHalf(distance), 16)) {
      diagnostics_.error(fixup.loc, "this address is more than 2 GiB from gp");
    }
    return signExtend(distance, 32);
  }

  int64_t branchDistance(const Fixup& fixup, Address from) {
    const Address target = evaluate(fixup.value);
    const uint64_t index = (target - kCodeStart) / 4;
    if (index >= program_.code.size() || target % 4 != 0) {
      diagnostics_.error(fixup.loc, "this branch does not lead to an instruction");
      return 0;
    }
    int64_t distance = static_cast<int64_t>(target - from) / 4;
    if (fixup.kind == FixupKind::SameGpBranch) distance += gpSetUpLength(fixup, index);
    if (!fitsSigned(distance - 1, kBranchBits)) {
      diagnostics_.error(fixup.loc, "this branch goes further than 4 MiB");
    }
    return distance;
  }

  // How many instructions of gp set-up a `!samegp` call skips.
  int gpSetUpLength(const Fixup& fixup, size_t entry) {
    const Symbol& callee = resolveAliases(fixup.value.plus);
    if (callee.prologue == Prologue::Unstated) {
      diagnostics_.error(fixup.loc, "'!samegp' needs a '.prologue' in '{}'", callee.name);
    }
    if (callee.prologue != Prologue::SetsGp) return 0;
    // Every code section ends in a sentinel instruction, so `entry + 1` exists.
    if (program_.code[entry].d != kGlobalPointer || program_.code[entry + 1].d != kGlobalPointer) {
      diagnostics_.error(fixup.loc, "'{}' has '.prologue 1' but does not begin by setting gp",
                         callee.name);
    }
    return 2;
  }

  Objects objects_;
  const FindInLibrary& findInLibrary_;
  Diagnostics& diagnostics_;
  Program program_;
  std::unordered_map<std::string_view, SymbolId> globals_;
  std::unordered_map<std::string_view, Address> imports_;
  std::map<std::tuple<FixupKind, const Symbol*, int64_t>, uint64_t> gotSlots_;
  SectionId got_;
  std::vector<Section*> order_;
};

}  // namespace

Program link(Objects objects, const FindInLibrary& findInLibrary, Diagnostics& diagnostics) {
  if (diagnostics.errorCount() > 0) throw InputRejected{};
  return Linker(std::move(objects), findInLibrary, diagnostics).run();
}

}  // namespace dagcc::sim
