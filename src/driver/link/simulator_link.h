// Objects, archives and programs for a target that runs in dagcc's simulator. They need no other
// tool: where machine code would be they hold listings, which the simulator assembles as it starts.
#pragma once

#include "driver/link/gcc.h"
#include "driver/link/linker_files.h"

namespace dagcc::driver {

// Whether -c and linking are to make those, and not to run the target's GCC.
bool buildsForSimulator(const Compiler& compiler);

std::string makeSimulatorObject(Compiler& compiler, const GccInput& input, std::string_view ir);

// Resolves the inputs, of which all but `sources` are compiled already, and gives the listings.
std::vector<const SourceFile*> linkForSimulator(Compiler& compiler,
                                                std::span<const GccInput> inputs,
                                                std::unique_ptr<CompilationUnit> sources);

// Reports any errors in the listings. The program is a script that has dagcc run it.
std::string makeSimulatorProgram(Compiler& compiler, std::span<const SourceFile* const> listings);
bool isSimulatorProgram(std::string_view bytes);
std::vector<ArchiveMember> listingsOfProgram(const std::string& path, std::string_view bytes,
                                             Diagnostics& diagnostics);

}  // namespace dagcc::driver
