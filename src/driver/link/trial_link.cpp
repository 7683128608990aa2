#include "driver/link/trial_link.h"

#include <algorithm>

#include "driver/options/settle.h"
#include "frontend/preprocess/spelling.h"
#include "machine/emit/asm_printer.h"
#include "support/file.h"
#include "support/text.h"

namespace dagcc::driver {
namespace {

// Adds whatever in a flag or a linker script could be the name of a symbol.
void addNamesIn(std::string_view text, SymbolNames& names) {
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* start = std::find_if(at, text.end(), machine::isPlainInSymbol);
    at = std::find_if_not(start, text.end(), machine::isPlainInSymbol);
    names.emplace(start, at);
  }
}

class TraceReader {
 public:
  TraceReader(std::span<const GccInput> inputs, std::span<const std::string> paths,
              LinkerFiles& files)
      : inputs_(inputs), files_(files) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const bool isOperand = i != 0 && linkerWordOf(inputs[i - 1].input) == "--exclude-libs";
      if (isOperand || isBuiltInLibrary(inputs[i].input)) continue;
      if (paths[i].starts_with("-l")) {
        inputByArchiveName_.try_emplace(archiveNameOf(paths[i]), i);
      } else if (const std::string identity = fileIdentity(paths[i]); !identity.empty()) {
        inputByIdentity_.try_emplace(identity, i);
      }
    }
  }

  // GNU ld writes a member as `(ARCHIVE)MEMBER`, and the other linkers as `ARCHIVE(MEMBER)`.
  Resolution read(std::string_view trace) {
    for (const std::string_view view : splitWords(trace, '\n')) {
      const std::string line(view);
      const size_t open = line.rfind('('), close = line.rfind(')');
      if (takeFile(line) ||
          (line[0] == '(' && close != std::string::npos &&
           takeMember(line.substr(1, close - 1), line.substr(close + 1))) ||
          (line.back() == ')' && open != std::string::npos &&
           takeMember(line.substr(0, open), line.substr(open + 1, close - open - 1))))
        continue;
      // GCC's own link-time optimization makes objects that are gone by now.
      result_.isComplete &= !line.ends_with(".o");
    }
    chooseAmongNamesakes();
    return std::move(result_);
  }

 private:
  // The members of an archive that have one name, and how many of them the linker took.
  struct Namesakes {
    std::vector<LinkedObject> members;
    size_t taken = 0;
  };

  std::optional<size_t> inputOf(const std::string& path) const {
    if (const auto found = inputByIdentity_.find(fileIdentity(path));
        found != inputByIdentity_.end())
      return found->second;
    const auto found = inputByArchiveName_.find(path.substr(path.rfind('/') + 1));
    return found != inputByArchiveName_.end() ? std::optional(found->second) : std::nullopt;
  }

  bool takeFile(const std::string& path) {
    const std::optional<size_t> input = inputOf(path);
    // A temporary file's identity may be used again, so it is not for `files_` to remember.
    if (input && !inputs_[*input].contents.empty())
      return addObject(inputs_[*input].input.path, inputs_[*input].contents, input);
    const LinkerFile* file = files_.read(path);
    if (!file) return false;
    if (file->isThin && input) {
      for (const ArchiveMember& member : file->members)
        thinMembers_.try_emplace(fileIdentity(member.name), path);
    }
    if (file->isArchive) return true;
    const auto thin = thinMembers_.find(fileIdentity(path));
    if (!input && thin != thinMembers_.end())
      return addObject(path, file->bytes, inputOf(thin->second), thin->second);
    return addObject(path, file->bytes, input);
  }

  bool addObject(const std::string& name, std::string_view bytes, std::optional<size_t> input,
                 const std::string& archive = "") {
    std::optional<ObjectFile> object = readObjectFile(bytes);
    if (object && object->isRelocatable)
      result_.objects.push_back({name, std::move(*object), input, archive});
    const bool isScript = !object && bytes.find('\0') == std::string_view::npos;
    if (isScript) addNamesIn(bytes, result_.usedElsewhere);
    result_.isComplete &= object || isScript;
    return true;
  }

  bool takeMember(const std::string& path, const std::string& name) {
    const LinkerFile* archive = files_.read(path);
    if (!archive || !archive->isArchive) return false;
    if (archive->isThin) return takeFile(path) && takeFile(name);
    auto [index, isNew] = membersByName_.try_emplace(archive);
    for (const ArchiveMember& member : isNew ? archive->members : std::span<const ArchiveMember>())
      index->second[member.name].push_back(member.bytes);
    const std::vector<std::string_view>& found = index->second[name];
    const std::string whole = fmt::format("{}({})", path, name);
    if (found.size() == 1) return addObject(whole, found[0], inputOf(path), path);
    Namesakes& namesakes = namesakes_[whole];
    for (size_t i = 0; namesakes.taken == 0 && i < found.size(); ++i)
      namesakes.members.push_back(
          {whole, readObjectFile(found[i]).value_or(ObjectFile()), inputOf(path), path});
    ++namesakes.taken;
    return true;
  }

  // The trace does not say which of them were taken, but the symbols do.
  void chooseAmongNamesakes() {
    SymbolTable symbols;
    for (const LinkedObject& object : result_.objects) symbols.add(object.file.symbols);
    symbols.addReference("main");
    for (size_t before = 0;
         std::exchange(before, result_.objects.size()) != result_.objects.size();) {
      for (auto& [name, group] : namesakes_) {
        const bool takesAll = group.taken == group.members.size();
        std::erase_if(group.members, [&, &taken = group.taken](const LinkedObject& member) {
          if (taken == 0 || !(takesAll || symbols.wants(member.file))) return false;
          --taken;
          symbols.add(member.file.symbols);
          result_.objects.push_back(member);
          return true;
        });
      }
    }
    // If some are still in doubt, their archive must stay in the link as it is.
    for (const auto& [name, group] : namesakes_) {
      if (group.taken == 0) continue;
      result_.isComplete &= !group.members.empty();
      result_.objects.insert(result_.objects.end(), group.members.begin(), group.members.end());
      for (LinkedObject& object : result_.objects) {
        if (!group.members.empty() && object.input == group.members[0].input) object.input.reset();
      }
    }
  }

  std::span<const GccInput> inputs_;
  LinkerFiles& files_;
  std::map<std::string, size_t> inputByIdentity_, inputByArchiveName_;
  std::map<std::string, std::string> thinMembers_;  // The archive of each, by its identity.
  std::map<const LinkerFile*, std::map<std::string, std::vector<std::string_view>>> membersByName_;
  std::map<std::string, Namesakes> namesakes_;
  Resolution result_;
};

// Flags such as -u, -e and --defsym name symbols, and so do the scripts that -T and @ name.
void addNamesInFlags(std::span<const GccInput> inputs, LinkerFiles& files, SymbolNames& names) {
  std::string previous;
  for (const auto& [input, contents] : inputs) {
    const std::string word = linkerWordOf(input);
    if (!input.path.starts_with('-') || word.starts_with("-l") || word.starts_with("-L")) continue;
    const bool isJoined =
        word.starts_with("-u") || word.starts_with("-e") || word.starts_with("-T");
    if (isJoined) addNamesIn(word.substr(2), names);
    if (word.starts_with('-')) {
      addNamesIn(word.substr(std::min(word.find('='), word.size())), names);
    } else if (!listsWord("-z -rpath -rpath-link -soname -Map --exclude-libs", previous)) {
      addNamesIn(word, names);
    }
    const std::string script = previous == "-T" || previous == "--script" ? word
                               : word.starts_with("-T")                   ? word.substr(2)
                               : word.starts_with("--script=")            ? word.substr(9)
                               : word.starts_with('@')                    ? word.substr(1)
                                                                          : "";
    if (const LinkerFile* file = files.read(script)) addNamesIn(file->bytes, names);
    previous = word;
  }
}

}  // namespace

std::string assembleStub(Compiler& compiler, std::span<const ObjectSymbol> symbols) {
  std::string text = ".section .note.GNU-stack,\"\"\n.data\n";
  for (const ObjectSymbol& symbol : symbols) {
    const std::string name = frontend::quote(symbol.name);
    append(text, "{} {}\n", symbol.isWeak ? ".weak" : ".globl", name);
    if (symbol.kind == ObjectSymbol::Undefined) continue;
    if (symbol.isHidden) append(text, ".hidden {}\n", name);
    symbol.kind == ObjectSymbol::Common ? append(text, ".comm {},1\n", name)
                                        : append(text, "{}: .byte 0\n", name);
  }
  return assemble(compiler, {{"stub.c", Language::C}, text});
}

SymbolNames redirectedSymbols(std::span<const Input> inputs) {
  SymbolNames names;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string word = linkerWordOf(inputs[i]);
    const size_t equals = word.find('=');
    if (!listsWord("--wrap -wrap --defsym -defsym", word.substr(0, equals))) continue;
    const std::string value = equals != std::string::npos ? word.substr(equals + 1)
                              : i + 1 < inputs.size()     ? linkerWordOf(inputs[i + 1])
                                                          : "";
    names.insert(value.substr(0, value.find('=')));
  }
  return names;
}

Resolution tryLink(Compiler& compiler, std::span<const GccInput> inputs, const Words& flags,
                   LinkerFiles& files) {
  TemporaryDirectory scratch;
  const std::string output = scratch.add("trial"), tracePath = scratch.add("trace");
  std::vector<GccInput> written;
  Words paths;
  for (const GccInput& each : inputs) {
    paths.push_back(gccArguments(compiler, {&each, 1}, {}, scratch).back());
    written.push_back({each.contents.empty() ? each.input : Input{paths.back(), Language::Linker}});
  }
  // Any error is left for the real link to report.
  Words words = gccArguments(compiler, written, flags, scratch);
  words.insert(
      words.end(),
      {"-Wl,-t,-t,-S,--unresolved-symbols=ignore-all,--allow-multiple-definition", "-o", output});
  const int status = runTool(compiler, compiler.target.gcc, words, tracePath);
  const std::optional<std::string> trace = readFile(tracePath, SourceFiles::kMostBytes);
  const std::optional<std::string> program = readFile(output, SIZE_MAX - 1);
  if (status != 0 || !trace || !program) return {.isComplete = false};

  Resolution resolution = TraceReader(inputs, paths, files).read(*trace);
  const std::optional<ObjectFile> linked = readObjectFile(*program);
  // After -r, another link is still to come.
  resolution.isComplete &= linked && !linked->isRelocatable && !resolution.objects.empty();
  for (const ObjectSymbol& symbol : linked ? linked->symbols : std::vector<ObjectSymbol>())
    resolution.usedElsewhere.emplace(symbol.name);
  addNamesInFlags(inputs, files, resolution.usedElsewhere);
  return resolution;
}

}  // namespace dagcc::driver
