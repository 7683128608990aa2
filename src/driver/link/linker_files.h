// The files that a link reads, each read once: objects, and the archives that `ar` makes of them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "driver/invocation.h"

namespace dagcc::driver {

constexpr std::string_view kThinArchiveMagic = "!<thin>\n";

struct ArchiveMember {
  std::string name;  // In a thin archive, the path of the file that it stands for.
  std::string_view bytes;
};

struct LinkerFile {
  std::string bytes;
  bool isArchive = false, isThin = false;
  std::vector<ArchiveMember> members;
};

class LinkerFiles {
 public:
  // Null if it is not a file that can be read. The result lasts as long as this table.
  const LinkerFile* read(const std::string& path);
  // The archive that `-lNAME` or `-l:FILE` finds in the -L directories among `inputs`, or in
  // LIBRARY_PATH. Empty if there is none.
  static std::string findArchive(std::string_view flag, std::span<const Input> inputs);
  // Whether an object or an archive among the inputs may have a section of this name.
  bool anyHasSection(std::span<const Input> inputs, std::string_view section);
  // Fills in the members of an archive that has its bytes. Returns whether they were all there.
  bool readMembers(const std::string& path, LinkerFile& archive);

 private:
  std::map<std::string, LinkerFile> byIdentity_;
};

// Makes each word of `-Wl,A,B` an input of its own, since any of them may be a file.
std::vector<Input> splitLinkerWords(std::span<const Input> inputs);
// What the linker gets for such an input.
std::string linkerWordOf(const Input& input);
// The file name that `-lNAME` or `-l:FILE` stands for, if it is an archive.
std::string archiveNameOf(std::string_view flag);

}  // namespace dagcc::driver
