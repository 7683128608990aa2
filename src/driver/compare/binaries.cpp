#include "driver/compare/binaries.h"

#include <cstdlib>

#include "driver/link/linker_files.h"
#include "driver/link/simulator_link.h"
#include "driver/system/output.h"
#include "support/file.h"
#include "tools/diff/object/disassembly.h"
#include "tools/diff/object/objdump.h"

namespace dagcc::driver {

std::vector<ComparedFile> membersOf(const ComparedFile& archive, Diagnostics& diagnostics) {
  std::vector<ComparedFile> members;
  if (archive.path.empty()) return members;
  if (isSimulatorProgram(archive.bytes)) {
    for (const ArchiveMember& listing : listingsOfProgram(archive.path, archive.bytes, diagnostics))
      members.push_back({std::filesystem::path(listing.name).filename(), std::string(listing.bytes),
                         FileKind::Assembly});
    return members;
  }
  LinkerFiles files;
  LinkerFile file{archive.bytes};
  if (!files.readMembers(archive.path, file))
    diagnostics.fatal({}, "the archive '{}' is damaged, or a member is missing", archive.path);
  for (const ArchiveMember& member : file.members)
    members.push_back(classifyFile(std::filesystem::path(member.name).filename(),
                                   std::string(member.bytes), FileKind::Other));
  return members;
}

std::string disassembleFile(const ComparedFile& file, const ElfFile& elf,
                            const std::string& objdump, Diagnostics& diagnostics) {
  const diff::Machine& machine = diff::machineOf(elf);
  const std::string program = objdump.empty() ? std::string(machine.objdump) : objdump;
  // A copy serves for a member of an archive and for standard input too.
  TemporaryDirectory scratch;
  const std::string copy = scratch.add("object"), output = scratch.add("output");
  writeOutput(copy, file.bytes, diagnostics);
  setenv("LC_ALL", "C", 1);  // objdump translates its headings.
  const auto run = [&](std::vector<std::string> words) -> std::string {
    if (words.empty()) return "";
    words.insert(words.begin(), program);
    words.push_back(copy);
    const int status = runProcess(words, output);
    if (status == kCannotStart)
      diagnostics.fatal({}, "cannot run {} for '{}'; install {}, or name another with --objdump",
                        program, file.path, machine.howToGet);
    std::optional<std::string> printed = readFile(output, SIZE_MAX - 1);
    if (status != 0 || !printed)
      diagnostics.fatal({},
                        "{} cannot read '{}'; name the objdump for its processor with --objdump",
                        program, file.path);
    return std::move(*printed);
  };
  const std::string code = run(diff::optionsToDisassemble());
  return diff::disassemble(elf, code, run(diff::optionsToListRelocations(elf)));
}

}  // namespace dagcc::driver
