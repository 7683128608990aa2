#include "driver/link/simulator_link.h"

#include <unistd.h>

#include <charconv>
#include <filesystem>

#include "driver/link/lto.h"
#include "driver/options/settle.h"
#include "run/sunway/assembler/assembler.h"
#include "run/sunway/simulator.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

// A program goes on with a line that starts dagcc and then, for each listing, `SIZE NAME` and it.
constexpr std::string_view kProgramStart =
    "#!/bin/sh\n# A program for dagcc's simulator, version 1.\n";

// The simulator has one segment of each kind, no dynamic linker and no symbol table.
constexpr std::string_view kFlagsWithoutEffect =
    "--start-group --end-group -( -) --as-needed --no-as-needed --gc-sections --no-undefined -O1 "
    "-O2 "
    "-s -no-pie -pie -rdynamic -E --export-dynamic -Bstatic -Bdynamic -static-libgcc -z relro now "
    "noexecstack defs -lrt";

std::vector<ObjectSymbol> symbolsOfListing(const SourceFile& listing, Diagnostics& diagnostics) {
  const unsigned earlierErrors = diagnostics.errorCount();
  const SourceFile* const listings[] = {&listing};
  const sim::Objects object = sim::assemble(listings, diagnostics);
  if (diagnostics.errorCount() > earlierErrors) throw InputRejected{};
  std::vector<ObjectSymbol> symbols;
  for (const sim::Symbol& symbol : object.symbols) {
    const bool isWeak = symbol.binding == sim::Binding::Weak;
    const bool isDefined = symbol.definition != sim::Definition::None;
    if (symbol.name.empty() || (isDefined && !isWeak && symbol.binding != sim::Binding::Global))
      continue;
    symbols.push_back({symbol.name,
                       !isDefined                                     ? ObjectSymbol::Undefined
                       : symbol.definition == sim::Definition::Common ? ObjectSymbol::Common
                                                                      : ObjectSymbol::Defined,
                       isWeak});
  }
  return symbols;
}

class SimulatorLinker {
 public:
  SimulatorLinker(Compiler& compiler, std::span<const GccInput> inputs)
      : compiler_(compiler), inputs_(inputs) {
    for (const GccInput& each : inputs) words_.push_back(each.input);
  }

  std::vector<const SourceFile*> run(std::unique_ptr<CompilationUnit> sources) {
    symbols_.addReference("main");
    if (sources) symbols_.add(symbolsOf(sources->module));
    // Only a link that resolves anything needs to know the listings' symbols.
    needsSymbols_ = sources || std::ranges::any_of(words_, [](const Input& input) {
                      return input.language == Language::Linker && !isBuiltInLibrary(input);
                    });
    for (size_t i = 0; i < inputs_.size(); ++i) take(i);
    // Unlike GNU ld, go back to earlier archives, as if they were all in one group.
    while (takeWantedMembers(0)) continue;

    std::optional<std::string> joined = optimizeAtLink(compiler_, std::move(sources), resolution_);
    if (joined) addListing(joinedName(), std::move(*joined));
    for (const LinkedObject& object : resolution_.objects) {
      if (object.isMerged || !object.input) continue;
      const auto listing = object.file.sections.find(kListingSection);
      if (listing == object.file.sections.end())
        compiler_.diagnostics.fatal({}, "the simulator cannot run the machine code in '{}'",
                                    object.name);
      addListing(object.name, std::string(listing->second));
    }
    return listings_;
  }

 private:
  std::string joinedName() const {
    const auto source = std::ranges::find_if(compiler_.invocation.inputs, &Input::isSource);
    return (source != compiler_.invocation.inputs.end() ? stemOf(source->path) : "lto") + ".s";
  }

  const SourceFile& addListing(std::string name, std::string text) {
    if (!compiler_.files.hasRoomFor(text.size()))
      compiler_.diagnostics.fatal({}, "the listings come to more than {} MiB",
                                  SourceFiles::kMostBytes >> 20);
    return *listings_.emplace_back(&compiler_.files.add(std::move(name), std::move(text)));
  }

  void load(LinkedObject object) {
    symbols_.add(object.file.symbols);
    resolution_.objects.push_back(std::move(object));
  }

  void take(size_t index) {
    const auto& [input, contents] = inputs_[index];
    const std::string word = linkerWordOf(input);
    if (input.language != Language::Linker) {
      const bool isGiven = input.language == Language::Assembly;
      const SourceFile& listing =
          addListing(isGiven ? input.path : stemOf(input.path) + ".s", contents);
      if (needsSymbols_)
        load({listing.path, {.symbols = symbolsOfListing(listing, compiler_.diagnostics)}});
    } else if (listsWord("--whole-archive --no-whole-archive", word)) {
      takesWholeArchives_ = word == "--whole-archive";
    } else if (isBuiltInLibrary(input) || listsWord(kFlagsWithoutEffect, word) ||
               word.starts_with("-L")) {
      return;
    } else if (word.starts_with("-l")) {
      const std::string path = LinkerFiles::findArchive(word, words_);
      if (path.empty())
        usageError("the simulator has no library for '{}', and no -L directory has {}", word,
                   archiveNameOf(word));
      takeFile(path, index);
    } else if (word.starts_with('-')) {
      usageError("the simulator's linker does not support '{}'", word);
    } else {
      takeFile(word, index);
    }
  }

  ObjectFile objectIn(std::string_view bytes, const std::string& name) const {
    std::optional<ObjectFile> object = readObjectFile(bytes);
    if (!object || !object->isRelocatable)
      compiler_.diagnostics.fatal(
          {}, "the simulator links C, IR, assembly and objects from -flto -c, not '{}'", name);
    return std::move(*object);
  }

  void takeFile(const std::string& path, size_t index) {
    const LinkerFile* file = files_.read(path);
    if (!file) compiler_.diagnostics.fatal({}, "cannot read '{}'", path);
    if (isSimulatorProgram(file->bytes)) return takeProgram(path, file->bytes);
    if (!file->isArchive) return load({path, objectIn(file->bytes, path), index});
    const size_t first = waiting_.size();
    for (const ArchiveMember& member : file->members) {
      const std::string name = fmt::format("{}({})", path, member.name);
      LinkedObject object{name, objectIn(member.bytes, name), index, path};
      takesWholeArchives_ ? load(std::move(object)) : waiting_.push_back(std::move(object));
    }
    while (takeWantedMembers(first)) continue;
  }

  bool takeWantedMembers(size_t first) {
    const size_t before = resolution_.objects.size();
    for (LinkedObject& member : std::span(waiting_).subspan(first)) {
      if (symbols_.wants(member.file)) load(std::exchange(member, {}));
    }
    return resolution_.objects.size() != before;
  }

  void takeProgram(const std::string& path, std::string_view bytes) {
    for (const ArchiveMember& listing : listingsOfProgram(path, bytes, compiler_.diagnostics))
      addListing(listing.name, std::string(listing.bytes));
  }

  Compiler& compiler_;
  std::span<const GccInput> inputs_;
  std::vector<Input> words_;
  LinkerFiles files_;
  SymbolTable symbols_;
  Resolution resolution_;
  std::vector<LinkedObject> waiting_;  // The members of archives. One that is taken is left empty.
  std::vector<const SourceFile*> listings_;
  bool needsSymbols_ = false, takesWholeArchives_ = false;
};

bool isOnPath(std::string_view program) {
  const char* path = std::getenv("PATH");
  return std::ranges::any_of(splitWords(path ? path : "", ':'), [&](std::string_view directory) {
    return access(fmt::format("{}/{}", directory, program).c_str(), X_OK) == 0;
  });
}

std::string quoteForShell(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

bool buildsForSimulator(const Compiler& compiler) {
  const Invocation& invocation = compiler.invocation;
  if (!compiler.target.emulator.program.empty()) return false;
  return (invocation.lto == true && !isOnPath(compiler.target.gcc.program)) ||
         LinkerFiles().anyHasSection(splitLinkerWords(invocation.inputs), kListingSection);
}

std::string makeSimulatorObject(Compiler& compiler, const GccInput& input, std::string_view ir) {
  const SourceFile& listing = compiler.files.add(stemOf(input.input.path) + ".s", input.contents);
  return writeSimulatorObject(listing.text, ir, symbolsOfListing(listing, compiler.diagnostics));
}

std::vector<const SourceFile*> linkForSimulator(Compiler& compiler,
                                                std::span<const GccInput> inputs,
                                                std::unique_ptr<CompilationUnit> sources) {
  return SimulatorLinker(compiler, inputs).run(std::move(sources));
}

std::string makeSimulatorProgram(Compiler& compiler, std::span<const SourceFile* const> listings) {
  sim::checkLink(listings, compiler.diagnostics);
  std::error_code ignored;
  std::string program(kProgramStart);
  append(program, "exec {} run --target={} -Xlinker \"$0\" -- \"$@\"\n{}",
         quoteForShell(std::filesystem::read_symlink("/proc/self/exe", ignored).native()),
         compiler.target.name, '\0');
  for (const SourceFile* listing : listings)
    append(program, "{} {}{}{}", listing->text.size(), listing->path, '\0', listing->text);
  return program;
}

bool isSimulatorProgram(std::string_view bytes) { return bytes.starts_with(kProgramStart); }

std::vector<ArchiveMember> listingsOfProgram(const std::string& path, std::string_view bytes,
                                             Diagnostics& diagnostics) {
  std::vector<ArchiveMember> listings;
  for (std::string_view rest = bytes.substr(bytes.find('\0') + 1); !rest.empty();) {
    size_t size = 0;
    const size_t name = std::from_chars(rest.begin(), rest.end(), size).ptr + 1 - rest.begin();
    const size_t text = rest.find('\0') + 1;
    if (name == 1 || text <= name || size > rest.size() - text)
      diagnostics.fatal({}, "the program '{}' is damaged", path);
    listings.push_back({std::string(rest.substr(name, text - 1 - name)), rest.substr(text, size)});
    rest.remove_prefix(text + size);
  }
  return listings;
}

}  // namespace dagcc::driver
