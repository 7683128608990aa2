// Prints variables and their initial values.
//
// Only directives that never align themselves are used, so packed members need no care.
#include "machine/emit/asm_printer.h"
#include "machine/emit/section_anchors.h"
#include "support/text.h"

namespace dagcc::machine {
namespace {

using ir::Initializer;

std::string_view directiveFor(uint64_t bytes) {
  constexpr std::string_view kDirectives[] = {".byte", ".2byte", ".4byte", ".8byte"};
  return kDirectives[floorLog2(bytes)];
}

}  // namespace

void AsmPrinter::flushZeros() {
  if (pendingZeros_ != 0) append(out, "\t.zero {}\n", std::exchange(pendingZeros_, 0));
}

void AsmPrinter::printBytes(std::string_view bytes) {
  constexpr size_t kBytesPerLine = 64;
  for (size_t at = 0; at < bytes.size(); at += kBytesPerLine) {
    out += "\t.ascii ";
    appendQuoted(out, bytes.substr(at, kBytesPerLine));
    out += '\n';
  }
}

void AsmPrinter::printWords(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += 4) {
    uint32_t word = 0;
    for (size_t i = 4; i-- > 0;) word = word << 8 | static_cast<uint8_t>(bytes[at + i]);
    append(out, "\t.4byte {:#x}\n", word);
  }
}

void AsmPrinter::printInitializer(const Initializer& value, ir::TypeId typeId) {
  const ir::Type& type = module_.types[typeId];
  uint64_t printed = 0;
  if (value.kind == Initializer::Members) {
    for (size_t i = 0; i < value.members.size(); ++i) {
      const uint64_t offset = module_.types.memberOffset(typeId, i);
      pendingZeros_ += offset - printed;
      printInitializer(value.members[i], type.member(i));
      printed = offset + module_.types[type.member(i)].size;
    }
  } else if (value.kind == Initializer::Bytes) {
    printed = value.bytes.find_last_not_of('\0') + 1;
    if (printed != 0) flushZeros();
    printBytes(std::string_view(value.bytes).substr(0, printed));
  } else if (!isZero(value)) {
    flushZeros();
    append(out, "\t{} ", directiveFor(type.size));
    if (value.kind == Initializer::Address) {
      printSymbol(value.base, signExtend(value.bits, type.bits));
      if (value.minus) out += '-';
      if (value.minus) printSymbol(value.minus);
    } else if (type.isFloat()) {
      append(out, "{:#x}", value.bits);
    } else {
      printOperand(type.bits == 1 ? 1 : signExtend(value.bits, type.bits));
    }
    out += '\n';
    printed = type.size;
  }
  pendingZeros_ += type.size - printed;
}

void AsmPrinter::printVariable(ir::GlobalId id, uint64_t align) {
  const ir::Global& variable = module_[id];
  const uint64_t size = module_.types[variable.type].size;
  if (variable.linkage == ir::Linkage::Common) {
    out += "\n\t.comm ";
    printSymbol(id);
    append(out, ",{},{}\n", size, variable.align);
    return printVisibility(id);
  }
  out += '\n';
  const bool isSmall = module_.types[variable.type].size <= kMostSmallBytes;
  printSection(sectionOf(variable, isSmall && machine_.syntax.hasSmallData), id);
  if (align > 1) append(out, "\t.align {}\n", floorLog2(align));
  printLinkage(id);
  printVisibility(id);
  if (variable.linkage != ir::Linkage::Private) {
    out += "\t.type ";
    printSymbol(id);
    append(out, ", {}object\n\t.size ", machine_.syntax.typeMarker);
    printSymbol(id);
    append(out, ", {}\n", size);
  }
  printSymbol(id);
  out += ":\n";
  printInitializer(*variable.initializer, variable.type);
  flushZeros();
}

void AsmPrinter::printVariables() {
  const AnchorOffsets offsets = computeAnchorOffsets(module_);
  for (const ir::GlobalId id : module_.globals()) {
    if (offsets[id]) printVariable(id, module_[id].align);
  }
  for (const ir::GlobalId id : module_.globals()) {
    const ir::Global& global = module_[id];
    if (offsets[id] || global.linkage == ir::Linkage::AvailableExternally) continue;
    if (!global.initializer) continue;
    // A program may take a section of its own for an array, so that gets no padding.
    const uint64_t size = global.section.empty() ? module_.types[global.type].size : 0;
    printVariable(id, preferredAlign(size, global.align));
  }
}

}  // namespace dagcc::machine
