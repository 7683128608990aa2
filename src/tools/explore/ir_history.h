// The IR of one function, after each pass that changed it.
//
// A value or a block keeps the name under which it first appeared. The printer would number them
// afresh each time, and then every line below a deletion would seem to have changed.
#pragma once

#include <map>
#include <unordered_map>

#include "ir/text/printer.h"
#include "tools/explore/places.h"

namespace dagcc::explore {

class IrHistory {
 public:
  // Adds a stage to `function`, unless it would read like the last. Returns whether it did.
  bool record(std::string_view pass, const ir::Module& module, ir::GlobalId id, Places& places,
              Function& function);
  const std::string& nameOf(ir::BlockId block) const { return blocks_.at(block).text; }

 private:
  struct Spelling {
    Name hint;
    std::string text;
  };

  const std::string& spell(Spelling& spelling, Name hint, const Names& names);
  ir::LocalNames lastingNames(const ir::Module& module, const ir::Function& body);

  std::unordered_map<ir::ValueId, Spelling> values_;
  std::unordered_map<ir::BlockId, Spelling> blocks_;
  std::unordered_map<std::string, unsigned> lastSuffix_;  // Has every name that is taken.
  unsigned nextNumber_ = 0;
  std::map<IrRow, Index> positions_;
};

}  // namespace dagcc::explore
