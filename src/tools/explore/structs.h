// The layout of each struct as it was declared, and as the data layout pass left it.
#pragma once

#include "ir/module.h"
#include "ir/pipeline/observer.h"
#include "ir/source_struct.h"
#include "tools/explore/places.h"

namespace dagcc::explore {

class StructCatalogue {
 public:
  StructCatalogue(const SourceFiles& files, Places& places, std::vector<Struct>& structs)
      : files_(files), places_(places), structs_(structs) {}

  // Adds all of the program's own structs, and those of system headers that its code needs.
  void addAll(const ir::Module& module);
  void addDecision(const ir::Module& module, const ir::layout::Decision& decision);

 private:
  Struct describe(const ir::SourceStruct& source);
  Index add(const ir::SourceStruct& source);

  const SourceFiles& files_;
  Places& places_;
  std::vector<Struct>& structs_;
  std::map<const ir::SourceStruct*, Index> bySource_;
  // Under -flto, each file that includes a header has its own copy of the header's structs.
  std::map<std::string, Index> byDefinition_;
  std::map<ir::TypeId, std::shared_ptr<const ir::SourceStruct>> sources_;
};

}  // namespace dagcc::explore
