// The libFuzzer entry point for the readers of C, IR and assembly; $DAGCC_READER says which.
//
// A reader may accept its input or reject it with a message. Anything else ends the process: a
// sanitizer's report, an InternalFault, or output that the verifier does not pass.
#include <cstdlib>

#include "frontend/preprocess/preprocess.h"
#include "frontend/translate.h"
#include "ir/text/printer.h"
#include "ir/text/reader.h"
#include "ir/verifier.h"
#include "run/sunway/assembler/assembler.h"
#include "run/sunway/assembler/linker.h"
#include "run/sunway/linux.h"
#include "targets/armv7/info.h"
#include "targets/sunway/info.h"
#include "tools/diff/text_files.h"

namespace dagcc {
namespace {

struct Reading {
  explicit Reading(std::string_view text) : file(files.add("input", std::string(text))) {
    diagnostics.warningSettings().apply("all");
  }

  SourceFiles files;
  Diagnostics diagnostics{files, [](std::string_view /*text*/) {}, {.errorLimit = 20}};
  const SourceFile& file;
  Names names;
};

void readC(Reading& it) {
  const ir::TargetInfo target =
      it.file.text.size() % 2 == 0 ? armv7::targetInfo({}) : sunway::targetInfo({});
  const frontend::PreprocessOptions options{.hasAttribute = frontend::supportsAttribute,
                                            .hasBuiltin = frontend::supportsBuiltin};
  ir::Module module(target, it.names);
  frontend::translate(
      frontend::preprocess(it.file, options, target, it.files, it.names, it.diagnostics), {},
      module, it.diagnostics);
  if (it.diagnostics.errorCount() == 0) ir::verifyModule(module);
}

// `dagcc diff` has a reader of IR too.
void readIr(Reading& it) {
  diff::compareIr(it.file, it.file, {}, it.diagnostics);
  const ir::TargetInfo target = ir::declaredTarget(it.file).pointerBytes == 8
                                    ? sunway::targetInfo({})
                                    : armv7::targetInfo({});
  ir::Module module(target, it.names);
  ir::readModule(it.file, module, it.diagnostics);
  ir::verifyModule(module);
  ir::printModule(module, it.files);
}

// Two readers take assembly: that of `dagcc diff`, and the simulator's. Nothing is run.
void readAssembly(Reading& it) {
  sim::SunwayLibrary library;
  const std::string& text = it.file.text;
  const size_t middle = text.find('\n', text.size() / 2);
  const SourceFile& half = it.files.add("half", text.substr(0, middle));
  diff::compareAssembly(it.file, half, {.ignoresRegisters = true}, it.diagnostics);
  const SourceFile* const listings[] = {&it.file};
  sim::link(
      sim::assemble(listings, it.diagnostics),
      [&](std::string_view name) { return library.find(name); }, it.diagnostics);
}

using Reader = void (*)(Reading&);

Reader chosenReader() {
  constexpr std::pair<std::string_view, Reader> kReaders[] = {
      {"c", readC}, {"ir", readIr}, {"assembly", readAssembly}};
  const char* chosen = std::getenv("DAGCC_READER");
  for (const auto& [name, reader] : kReaders) {
    if (chosen != nullptr && name == chosen) return reader;
  }
  fault("DAGCC_READER must be c, ir or assembly");
}

}  // namespace
}  // namespace dagcc

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const dagcc::Reader kRead = dagcc::chosenReader();
  dagcc::Reading reading({data, size});
  try {
    kRead(reading);
  } catch (const dagcc::InputRejected&) {
    if (reading.diagnostics.errorCount() == 0) dagcc::fault("rejected without a message");
  }
  return 0;
}
