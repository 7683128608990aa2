#include "machine/emit/asm_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "machine/debug/dwarf_writer.h"
#include "machine/emit/call_frames.h"
#include "support/text.h"

namespace dagcc::machine {
namespace {

constexpr uint32_t kUnlabelled = UINT32_MAX;

void appendNumber(std::string& out, int64_t number) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.size());
}

}  // namespace

void appendQuoted(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (c == '\n') {
      out += "\\n";
    } else if (c >= ' ' && c <= '~') {
      out += c;
    } else {
      append(out, "\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  out += '"';
}

AsmPrinter::AsmPrinter(const Machine& machine, const ir::Module& module,
                       const SourceFiles* lineInfo)
    : machine_(machine),
      module_(module),
      lineInfo_(lineInfo),
      namedSections_(flagsOfNamedSections(module)) {
  // Only .eh_frame also serves for unwinding at run time.
  const std::string_view section = machine.syntax.callFrameSection;
  const auto isUnwound = [&](ir::GlobalId id) { return module[id].has(ir::kHasUnwindTable); };
  if (section == ".eh_frame" && std::ranges::any_of(module.globals(), isUnwound)) {
    frameSection_ = section;
  } else if (lineInfo && !section.empty()) {
    frameSection_ = machine.syntax.hasDefaultUnwindTable ? section : ".debug_frame";
  }
}

void AsmPrinter::describeModule(bool isOptimized) {
  dwarf_ = std::make_shared<dwarf::DwarfWriter>(*this, machine_, module_, isOptimized);
}

void AsmPrinter::printSymbol(ir::GlobalId id, int64_t offset) {
  const bool isPrivate = module_[id].linkage == ir::Linkage::Private;
  printName(isPrivate ? machine_.syntax.privatePrefix : "", module_.nameOf(id));
  if (offset > 0) out += '+';
  if (offset != 0) appendNumber(out, offset);
}

// No C name starts with a digit, so these cannot clash with a private symbol.
void AsmPrinter::printLabel(uint32_t number, std::string_view kind) {
  std::string prefix(machine_.syntax.privatePrefix);
  appendNumber(prefix, number);
  prefix += kind;
  prefix += '.';
  printName(prefix, function_->name());
}

// A section of its own lets the linker's --gc-sections drop a global that nothing uses.
void AsmPrinter::printSection(const Section& section, ir::GlobalId owner) {
  const ir::TargetOptions& options = module_.target.options;
  // The assembler knows a section's type by its name. A function's own data stays out of it.
  if (const std::string& name = module_[owner].section;
      !name.empty() && (!module_[owner].isFunction() || section.name == kTextSection.name)) {
    out += "\t.section ";
    printName("", name);
    append(out, ",\"{}\"\n", namedSections_.at(name));
  } else if (module_[owner].isFunction() ? options.functionSections : options.dataSections) {
    out += "\t.section ";
    printName(fmt::format("{}.", section.name), module_.nameOf(owner));
    append(out, ",\"{}\",{}{}\n", section.flags, machine_.syntax.typeMarker, section.type);
  } else {
    append(out, "\t{}\n", section.directive);
  }
}

void AsmPrinter::printRegister(Reg reg) {
  if (reg.isVirtual()) return append(out, "%{}", reg.virtualIndex());
  const PhysicalRegister& physical = machine_.registers[reg.id];
  out += physical.name;
  if (!physical.name.empty()) return;
  for (const Reg element : physical.elements) {
    if (element != physical.elements[0]) out += ", ";
    printRegister(element);
  }
}

void AsmPrinter::printOperand(const Operand& operand) {
  switch (operand.kind) {
    case Operand::Register:
      printRegister(operand.reg());
      if (operand.subregister != 0) out += operand.subregister == 1 ? ".low" : ".high";
      if (operand.lane != 0) append(out, "[{}]", operand.lane - 1);
      return;
    case Operand::Immediate:
    case Operand::Lane: return appendNumber(out, operand.value);
    case Operand::Element: return appendNumber(out, operand.element().bits);
    case Operand::Condition: out += machine_.syntax.conditions[operand.value]; return;
    case Operand::Shift: out += machine_.syntax.shifts[operand.value]; return;
    case Operand::Slot: return append(out, "slot{}", operand.index);
    case Operand::Block: return printLabel(blockNumbers_[operand.block()], "");
    case Operand::Global: return printSymbol(ir::GlobalId(operand.index), operand.value);
    case Operand::ExternalSymbol: return printName("", function_->externalSymbols[operand.index]);
    case Operand::ConstantPool: return printLabel(operand.index, "c");
    case Operand::JumpTable: return printLabel(operand.index, "t");
  }
}

// `placeholder` is what stands between the braces, such as `1`, `1:low` or `:if`.
void AsmPrinter::printPlaceholder(std::string_view placeholder) {
  if (placeholder == ":if") {
    if (instr_->predicate) printOperand(*instr_->predicate);
    return;
  }
  if (placeholder == ":brace") return out.push_back('{');
  if (placeholder == ":unique") return append(out, "{}{:09}", asmCount_, functionKey);
  const AsmSyntax& syntax = machine_.syntax;
  if (placeholder[0] == ':') return syntax.modifier(placeholder.substr(1)).print(*this, {});
  size_t position = 0;
  const auto number =
      std::from_chars(placeholder.data(), placeholder.data() + placeholder.size(), position);
  const std::string_view modifier = placeholder.substr(number.ptr - placeholder.data());
  const std::span<const Operand> operands = function_->operands(*instr_).subspan(position);
  if (!modifier.empty() && !operands[0].reg().isVirtual())
    return syntax.modifier(modifier.substr(1)).print(*this, operands);
  printOperand(operands[0]);
  out += modifier;
  if (!function_->desc(*instr_).operand(position).isVariadic) return;
  for (const Operand& operand : operands.subspan(1)) {
    if (operand.isImplicit) break;
    out += ", ";
    printOperand(operand);
  }
}

// What the assembly does not show: implicit operands, and the memory operand.
void AsmPrinter::printFacts(const Instr& instr) {
  std::string_view separator = "  ; ";
  for (const Operand& operand : function_->operands(instr)) {
    if (!operand.isImplicit || !operand.reg()) continue;
    append(out, "{}{} ", std::exchange(separator, ", "), operand.isDef ? "defines" : "uses");
    printOperand(operand);
  }
  if (const MemoryOperand memory = instr.memory) {
    append(out, "{}{}{} bytes, align {}", separator, memory.isVolatile ? "volatile, " : "",
           memory.bytes, memory.align);
  }
}

void AsmPrinter::printInstr(const Instr& instr) {
  const std::string_view text = function_->textOf(instr);
  if (text.empty()) return;
  asmCount_ += instr.opcode == kInlineAsm ? 1 : 0;
  instr_ = &instr;
  const size_t begin = out.size();
  if (!text.starts_with("{0}:")) out += '\t';  // A label stands at the margin.
  for (size_t i = 0; i < text.size(); ++i) {
    // A brace before anything but a digit or a colon is the assembler's own.
    if (text[i] == '{' && text[i + 1] >= '0' && text[i + 1] <= ':') {
      const size_t close = text.find('}', i);
      printPlaceholder(text.substr(i + 1, close - i - 1));
      i = close;
      continue;
    }
    out += text[i];
    if (text[i] == '\n') out += '\t';
  }
  if (showsFacts_) printFacts(instr);
  out += '\n';
  if (printed) printed->push_back({begin, out.size(), instr.loc});
}

size_t AsmPrinter::fileNumber(std::string_view path) {
  const size_t index = std::ranges::find(sourcePaths_, path) - sourcePaths_.begin();
  if (index == sourcePaths_.size()) sourcePaths_.push_back(path);
  return index + 1;
}

void AsmPrinter::printLine(SourceLoc loc, bool endsPrologue) {
  const SourcePosition at = lineInfo_->position(loc);
  if (at.line == 0 ||
      (at.line == lastPosition_.line && at.path == lastPosition_.path && !endsPrologue))
    return;
  lastPosition_ = at;
  append(out, "\t.loc {} {} {}{}\n", fileNumber(at.path), at.line, at.column,
         endsPrologue ? " prologue_end" : "");
}

void AsmPrinter::numberBlocks() {
  blockNumbers_.assign(function_->blocks.size(), kUnlabelled);
  for (const BlockId block : function_->order) {
    for (const Instr& instr : function_->blocks[block].instrs) {
      for (const Operand& operand : function_->operands(instr)) {
        if (operand.kind == Operand::Block) blockNumbers_[operand.block()] = 0;
      }
    }
  }
  for (const std::vector<BlockId>& table : function_->tables) {
    for (const BlockId entry : table) blockNumbers_[entry] = 0;
  }
  uint32_t next = 0;
  for (const BlockId block : function_->order) {
    if (blockNumbers_[block] != kUnlabelled) blockNumbers_[block] = next++;
  }
}

// Two names in one file share a key about once in a billion pairs; the later then takes the next.
void AsmPrinter::chooseFunctionKey() {
  constexpr uint32_t kKeyLimit = 1'000'000'000;
  using Key = Id<KeyTag>;
  functionKey = hashBytes(function_->name()) % kKeyLimit;
  while (keysTaken_.find(functionKey, [](Key) { return true; }))
    functionKey = (functionKey + 1) % kKeyLimit;
  keysTaken_.insert(functionKey, Key(functionKey));
}

void AsmPrinter::printFunctionData() {
  const bool hasTables = !machine_.syntax.tableEntry.empty() && !function_->tables.empty();
  const auto isInCode = [](const ConstantPoolEntry& entry) { return entry.bytes.empty(); };
  if (!hasTables && std::ranges::all_of(function_->pool, isInCode)) return;
  printSection(kReadOnlySection, function_->global);
  for (uint32_t i = 0; i < function_->pool.size(); ++i) {
    const std::string& bytes = function_->pool[i].bytes;
    if (bytes.empty()) continue;
    append(out, "\t.align {}\n", floorLog2(bytes.size()));
    printLabel(i, "c");
    out += ":\n";
    printWords(bytes);
  }
  for (uint32_t i = 0; hasTables && i < function_->tables.size(); ++i) {
    out += "\t.align 2\n";
    const std::string table = labelText(i, "t");
    append(out, "{}:\n", table);
    for (const BlockId entry : function_->tables[i]) {
      const std::string block = operandText(entry);
      append(out, "\t{}\n", fmt::format(fmt::runtime(machine_.syntax.tableEntry), block, table));
    }
  }
}

void AsmPrinter::printBlocks() {
  const Function& function = *function_;
  const LabelPlaces labels = placeLabels(function);
  const std::vector<FrameRule> rules =
      frameSection_.empty() ? std::vector<FrameRule>() : frameRulesOf(function);
  const std::vector<bool> needsLabel =
      dwarf_ ? dwarf_->describe(function, rules) : std::vector<bool>();
  const Instr* firstOfBody = function.debug ? firstInstructionOfBody(function) : nullptr;
  uint32_t position = 0;
  const auto printPosition = [&] {
    if (dwarf_ && needsLabel[position]) append(out, "{}:\n", dwarf_->positionLabel(position));
  };
  for (const BlockId block : function.order) {
    if (!labels.empty()) printLabelsAt(labels[block]);
    if (blockNumbers_[block] != kUnlabelled) {
      printOperand(block);
      out += ":\n";
    }
    for (const Instr& instr : function.blocks[block].instrs) {
      if (!frameSection_.empty() && position != 0)
        printRuleChange(out, function, rules[position - 1], rules[position]);
      printPosition();
      if (lineInfo_) printLine(instr.loc, &instr == firstOfBody);
      printInstr(instr);
      ++position;
    }
  }
  printPosition();
}

void AsmPrinter::printFunction(const Function& function) {
  function_ = &function;
  showsFacts_ = false;
  pairCount = callSiteCount = asmCount_ = 0;
  lastPosition_ = {};
  chooseFunctionKey();
  numberBlocks();
  out += '\n';
  printSection(kTextSection, function.global);
  append(out, "\t.align {}\n", floorLog2(std::max<uint64_t>(4, module_[function.global].align)));
  printLinkage(function.global);
  printVisibility(function.global);
  machine_.syntax.beginFunction(*this);
  if (!frameSection_.empty()) out += "\t.cfi_startproc\n";
  printBlocks();
  if (!frameSection_.empty()) out += "\t.cfi_endproc\n";
  machine_.syntax.endFunction(*this);
  printFunctionData();
}

void AsmPrinter::dumpFunction(const Function& function) {
  function_ = &function;
  showsFacts_ = true;
  blockNumbers_.clear();
  for (const BlockId block : function.blocks.ids()) blockNumbers_.add(block.index);
  append(out, "{}:\n", function.name());
  for (const BlockId block : function.order) {
    printOperand(block);
    append(out, ":  ; frequency {:.3g}\n", function.blocks[block].frequency);
    for (const Instr& instr : function.blocks[block].instrs) printInstr(instr);
  }
}

std::string AsmPrinter::finish() {
  printVariables();
  printOtherSymbols();
  if (dwarf_) out += dwarf_->finish();
  append(out, "\n\t.section .note.GNU-stack,\"\",{}progbits\n", machine_.syntax.typeMarker);

  std::string header(machine_.syntax.fileHeader);
  if (!frameSection_.empty()) append(header, "\t.cfi_sections {}\n", frameSection_);
  if (dwarf_) header += dwarf_->header();
  for (size_t i = 0; i < sourcePaths_.size(); ++i) {
    append(header, "\t.file {} ", i + 1);
    appendQuoted(header, remapPath(sourcePaths_[i], pathMaps));
    header += '\n';
  }
  // The header comes again, since such assembly may change the assembler's modes.
  if (!module_.assembly.empty())
    append(header, "\t.text\n{}\n{}", module_.assembly, machine_.syntax.fileHeader);
  return std::move(out.insert(0, header));
}

}  // namespace dagcc::machine
