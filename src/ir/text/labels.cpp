// The text of label addresses. The IR has a global for each label, and the text names the block
// that its edge leads to, as in `blockaddress(@run, %add)`.

#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/text/writer.h"

namespace dagcc::ir::text {

void Writer::blockAddress(GlobalId label) {
  const GlobalId owner = module[label].labelOf;
  const auto [blocks, isNew] = blocksOfLabels_.try_emplace(owner);
  if (const Function* function = module[owner].body.get(); isNew && function) {
    const LocalNames names(module, *function);
    for (const BlockId block : function->blocks()) {
      const ValueId branch = function->terminator(block);
      if ((*function)[branch].op != Op::IndirectBranch) continue;
      for (unsigned i = 0; const BlockId target : (*function)[block].succs)
        blocks->second[(*function)[function->operand(branch, ++i)].global()] = names.blocks[target];
    }
  }
  const auto found = blocks->second.find(label);
  // As in LLVM, a label that nothing can jump to is just an address that is not null.
  if (found == blocks->second.end()) return scalar(kPtr, 1);
  write("blockaddress(");
  globalName(owner);
  write(", %{})", found->second);
}

GlobalId Parser::labelFor(GlobalId function, const Token& block, unsigned copy) {
  const Name name = module.names.intern(
      fmt::format(".label.{}.{}.{}", module.nameOf(function), keyOf(block), copy));
  if (const GlobalId known = module.find(name)) return known;
  module[function].attributes = (module[function].attributes & ~kAlwaysInline) | kNoInline;
  return module.add({.name = name,
                     .loc = block.loc,
                     .linkage = Linkage::Private,
                     .labelOf = function,
                     .type = kI8});
}

GlobalId Parser::blockAddress() {
  expect("(");
  const Token& name = peek();
  const GlobalId function = global();
  if (!module[function].isFunction()) fail(name.loc, "{} is not a function", name.spelling);
  expect(",");
  const GlobalId label = labelFor(function, expect(TokenKind::Local, "a block"));
  expect(")");
  return label;
}

}  // namespace dagcc::ir::text
