// Prints a symbol's name, linkage and visibility, and the symbols that are neither a function nor a
// variable of this module.
#include <algorithm>

#include "machine/emit/asm_printer.h"
#include "support/text.h"

namespace dagcc::machine {
namespace {

std::map<ir::GlobalId, std::vector<ir::GlobalId>> labelsByFunction(const ir::Module& module) {
  std::map<ir::GlobalId, std::vector<ir::GlobalId>> labels;
  for (const ir::GlobalId id : module.globals()) {
    if (module[id].labelOf) labels[module[id].labelOf].push_back(id);
  }
  return labels;
}

}  // namespace

bool isPlainInSymbol(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

void AsmPrinter::printName(std::string_view prefix, std::string_view name) {
  // In an operand, a leading `$` marks an immediate or a register.
  const bool isMisread = prefix.empty() && name.starts_with('$');
  if (!isMisread && std::ranges::all_of(name, isPlainInSymbol)) {
    out += prefix;
    out += name;
  } else {
    appendQuoted(out, std::string(prefix) + std::string(name));
  }
}

void AsmPrinter::printLinkage(ir::GlobalId id) {
  if (module_[id].isLocal()) return;
  out += module_[id].linkage == ir::Linkage::Weak ? "\t.weak " : "\t.globl ";
  printSymbol(id);
  out += '\n';
}

void AsmPrinter::printVisibility(ir::GlobalId id) {
  const ir::Visibility visibility = module_[id].visibility;
  if (module_[id].isLocal() || visibility == ir::Visibility::Default) return;
  out += visibility == ir::Visibility::Hidden ? "\t.hidden " : "\t.protected ";
  printSymbol(id);
  out += '\n';
}

// A label that nothing can jump to still needs an address, and gets the function's.
AsmPrinter::LabelPlaces AsmPrinter::placeLabels(const Function& function) {
  if (!labels_) labels_ = labelsByFunction(module_);
  const auto own = labels_->extract(function.global);
  if (!own) return {};
  const std::map<ir::GlobalId, BlockId> targets(function.labels.begin(), function.labels.end());
  LabelPlaces places(function.blocks.size());
  for (const ir::GlobalId label : own.mapped())
    places[targets.contains(label) ? targets.at(label) : function.order.front()].push_back(label);
  return places;
}

void AsmPrinter::printLabelsAt(std::span<const ir::GlobalId> labels) {
  for (const ir::GlobalId label : labels) {
    printSymbol(label);
    out += ":\n";
  }
}

void AsmPrinter::printOtherSymbols() {
  if (!labels_) labels_ = labelsByFunction(module_);
  // Those of an inline definition, which is never printed.
  for (const auto& [function, labels] : *labels_) {
    out += "\n\t.text\n";
    printLabelsAt(labels);
  }
  for (const ir::GlobalId id : module_.globals()) {
    const ir::Global& global = module_[id];
    if (global.isDefined() && !global.aliasee) continue;
    if (global.aliasee || global.linkage == ir::Linkage::Weak) printLinkage(id);
    printVisibility(id);
    if (!global.aliasee) continue;
    out += '\t';
    printSymbol(id);
    out += " = ";
    printSymbol(global.aliasee);
    out += '\n';
  }
}

}  // namespace dagcc::machine
