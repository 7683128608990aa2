// The program's open files.
//
// The program uses the host process's file descriptors under their real numbers, so `open`, `dup2`,
// `/dev/fd` and the shell of `system` all behave as on the real machine. The host's three standard
// descriptors are saved and later restored, and whatever the program leaves open is closed when it
// ends. A `FILE *` is only a handle, which is checked on every use.
#pragma once

#include <array>
#include <cstdio>
#include <set>
#include <vector>

#include "run/libc/address_space.h"
#include "run/libc/run_options.h"

namespace dagcc::sim {

class Streams {
 public:
  Streams(const RunOptions& options, Address origin);
  ~Streams();
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;

  // The value of a `FILE *`. Those of the standard streams come first.
  Pointer handle(size_t index) const { return firstHandle_ + 16 * index; }
  std::FILE* file(Pointer stream) const { return files_[indexOf(stream)]; }
  Pointer adopt(std::FILE* file);  // 0 for null.
  int close(Pointer stream, int (*closeFile)(std::FILE*) = std::fclose);
  void discardBuffers() const;

  // The same number, or -1 for one that the host needs when the program has ended.
  int hostDescriptor(int descriptor) const;
  int adoptDescriptor(int descriptor);
  int closeDescriptor(int descriptor);

 private:
  static constexpr int kStandardStreams = 3;

  size_t indexOf(Pointer stream) const;

  Address firstHandle_;
  std::array<int, kStandardStreams> savedDescriptors_{};
  std::set<int> hidden_;
  std::vector<std::FILE*> files_;  // Null where one has been closed.
  std::set<int> descriptors_;      // Those that the program opened.
};

}  // namespace dagcc::sim
