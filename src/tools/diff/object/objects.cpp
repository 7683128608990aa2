#include "tools/diff/object/objects.h"

#include "tools/diff/object/image.h"
#include "tools/diff/object/objdump.h"
#include "tools/diff/text_files.h"

namespace dagcc::diff {

Comparison compareObjects(const Object& before, const Object& after, const CompareOptions& options,
                          Diagnostics& diagnostics) {
  const bool hasBoth = before.file != nullptr && after.file != nullptr;
  const Isa* isa = machineOf(before.file != nullptr ? *before.file : *after.file).isa;
  if (hasBoth && before.file->machine != after.file->machine) isa = nullptr;
  Comparison comparison =
      compareAssembly(before.disassembly, after.disassembly, options, diagnostics,
                      Dialect{isa, isa != nullptr ? isa->commentMark : ""});
  if (!hasBoth) return comparison;

  Image images[] = {imageOf(*before.file), imageOf(*after.file)};
  if (images[0] == images[1]) {  // As when one has been stripped of its symbols.
    for (Change& change : std::exchange(comparison.changes, {}))
      comparison.unchanged.push_back(std::move(change.name));
    return comparison;
  }
  if (!comparison.changes.empty() || !options.functions.empty()) return comparison;
  if (comparison.hasIgnoredRenamings) images[0].code = images[1].code = "";
  if (images[0] == images[1]) return comparison;

  for (Image& image : images) image.description += "code: " + digestOf(image.code) + "\n";
  Change change =
      compareBytes("(layout)", images[0].description, images[1].description, options.context)
          .value_or(Change{"(layout)", PartKind::Data});
  change.note = "the disassembly is the same, but not the order, the encoding or a linker's table";
  comparison.changes.push_back(std::move(change));
  return comparison;
}

}  // namespace dagcc::diff
