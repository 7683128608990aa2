// CLI11 parses the subcommands and the long options. Files and GCC-style flags are extracted first,
// since their order matters and CLI11 cannot express their syntax.
#include "driver/options/command_line.h"

#include <unistd.h>

#include <CLI/CLI.hpp>

#include "driver/commands/queries.h"
#include "driver/options/completion.h"
#include "driver/options/flags.h"
#include "driver/options/response_files.h"
#include "driver/options/settle.h"
#include "driver/options/support_table.h"
#include "support/file.h"
#include "support/text.h"
#include "tools/diff/words.h"

namespace dagcc::driver {
namespace {

constexpr const char* kDescription =
    "dagcc compiles C to ARMv7/NEON, Sunway SW64 and RISC-V assembly.";

constexpr const char* kFlagHelp = R"(Flags, as for GCC and Clang:
  -E, -emit-ir, -S, -c        Stop at preprocessed text, IR, assembly or an object file
  -o FILE                     Write there; - is standard output
  -O0 ... -O3, -Os            Optimize, for speed or for size; the default is -O0
  -fwrapv, -ffast-math, -fno-strict-aliasing, -ffp-contract=off, -fPIC, -g
  -I, -D, -U, -isystem, -include, -std=, -x, -Wall, -Werror, -pedantic, -MD, -l, -L, @FILE
  -mno-simd                   Use no vectors; -mno-unaligned-access splits accesses on ARM too
  -flto, -fwhole-program      Optimize all files as one; nothing outside sees its symbols
  -fprofile-generate[=FILE]   Count what runs; -fprofile-use=FILE optimizes by the counts
  -fno-PASS                   Disable one optimization
  -Rpass=PASS                 Report what a pass did; -Rpass-missed=PASS, what it missed

A FILE is C (.c, .i), IR (.ll), assembly (.s, .S) or - for standard input.

Examples:
  dagcc -O2 -S sum.c -o -                        Print ARM assembly
  dagcc run --target=sunway --stats sum.c -- 10  Run in the simulator, with one argument
  dagcc run --check sum.c                        Find out why a program goes wrong
  dagcc -emit-ir sum.c && dagcc opt --passes=dce sum.ll
  dagcc explore -O2 sum.c                        Write sum.html, which shows every stage
  dagcc diff old.s new.s                         Show how the code changed, function by function
  dagcc golden -O2 tests/ --update               Store listings, for `dagcc golden` to check

Exit codes: 0; 1 for an error in the input; 2 for wrong usage; 70 for an internal error;
99 for undefined behaviour under --check.
`dagcc COMMAND --help` lists a command's own options, and `man dagcc` has every flag.)";

constexpr const char* kDiffHelp =
    R"(OLD and NEW are assembly, LLVM IR, objects, archives or programs, or directories of any files.
Comments, debug information and the names of local labels are ignored.

Examples:
  dagcc diff old.s new.s
  dagcc diff --summary --ignore-registers before/ after/
  dagcc -O2 -S sum.c -o - | dagcc diff sum.s -
  dagcc diff --function='parse_*' --html=report.html old/libz.a new/libz.a
  dagcc diff --budget=5% --junit=report.xml old.o new.o

Exit codes: 0 if they are the same; 1 if they differ; 2 if they cannot be compared.)";

constexpr const char* kGoldenHelp =
    R"(NAME.c is compiled with the FLAGS, and those in NAME.flags, and compared with NAME.TARGET.s,
or under --levels with NAME.TARGET.O2.s and so on. With -emit-ir the names end in .ll.

Examples:
  dagcc golden -O2 --target=sunway tests/ --update
  dagcc golden -O2 --target=sunway tests/
  dagcc golden --target=armv7,riscv64 --levels=0,2,s -j4 tests/sum.c
  dagcc golden --cc='clang --target=aarch64-linux-gnu' -O2 tests/

Exit codes: 0 if all are the same; 1 if one differs or is missing; 2 if one cannot be checked.)";

// The flags of other compilers whose value is the next word.
constexpr std::string_view kFlagsWithValues =
    "-I -D -U -B -x -iquote -isystem -idirafter -include -imacros -isysroot -target -arch -mllvm "
    "-Xclang -Xpreprocessor -Xassembler --param";

class HelpFormatter : public CLI::Formatter {
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "\nUsage: dagcc [OPTIONS] [FLAGS] FILE...\n"
           "       dagcc run [--stats[=F.json]] [OPTIONS] [FLAGS] FILE... [-- ARGUMENT...]\n"
           "       dagcc opt [--passes=A,B] [--print=ANALYSIS] [OPTIONS] FILE.ll\n"
           "       dagcc explore [OPTIONS] [FLAGS] FILE.c [-o PAGE.html]\n"
           "       dagcc profile [PROFILE [FILE.c...]]\n"
           "       dagcc diff [OPTIONS] OLD NEW\n"
           "       dagcc golden [--update] [OPTIONS] [FLAGS] DIR|FILE.c...\n";
  }
  std::string make_option_name(const CLI::Option* option, bool /*isPositional*/) const override {
    return option->get_name();
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_expected_min() == 0 ? "" : "=" + option->get_type_name();
  }
};

bool terminalTakesColour(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && std::getenv("NO_COLOR") == nullptr && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

diff::Budget budgetIn(std::string_view text) {
  const bool isPercent = text.ends_with('%');
  const std::optional<uint64_t> amount =
      diff::numberIn(text.substr(0, text.size() - (isPercent ? 1 : 0)));
  if (!amount || *amount > INT32_MAX)
    usageError("--budget={} is not a number of instructions, or a percentage such as 5%", text);
  return {static_cast<unsigned>(*amount), isPercent};
}

CLI::App* addComparison(CLI::App& app, const char* name, const char* description, Invocation& to) {
  CLI::App* command = app.add_subcommand(name, description);
  const auto addFormat = [&](const char* names, diff::Format format, const char* help) {
    command->add_flag_callback(names, [&to, format] { to.report.format = format; }, help);
  };
  command->add_flag("--ignore-registers", to.compare.ignoresRegisters,
                    "Ignore register renamings that cannot change a result");
  command->add_flag("--ignore-unwind-tables", to.compare.ignoresUnwindTables,
                    "Ignore the unwind directives of assembly");
  command
      ->add_option("--function", to.compare.functions,
                   "Compare only the functions and variables that match")
      ->type_name("PATTERN")
      ->delimiter(',')
      ->take_all();
  command
      ->add_option("--exclude", to.compare.excluded,
                   "In directories, skip the files and directories that match")
      ->type_name("PATTERN")
      ->take_all();
  command
      ->add_option_function<std::string>(
          "--budget", [&to](const std::string& text) { to.report.budget = budgetIn(text); },
          "Fail only if a function grows by more than N instructions, or N%")
      ->type_name("N");
  addFormat("--summary", diff::Format::Summary, "Print a line for each change");
  addFormat("-q,--brief", diff::Format::Brief, "Print a line for each file that differs");
  addFormat("--json", diff::Format::Json, "Print the changes as JSON");
  command->add_flag("--html{-}", to.report.htmlPath,
                    "Print a side-by-side web page; --html=FILE writes it there");
  command->add_flag("--junit{-}", to.report.junitPath,
                    "Print JUnit XML; --junit=FILE writes it there");
  command->add_option("-U,--unified", to.compare.context, "Show N lines around each change, not 3")
      ->type_name("N");
  const auto setColour = [&to](const std::string& when) {
    if (when != "auto") to.report.colour = when == "always";
  };
  command
      ->add_option_function<std::string>("--color", setColour, "always, never or, by default, auto")
      ->type_name("WHEN")
      ->check(CLI::IsMember({"always", "auto", "never"}).description(""));
  return command;
}

void describeComparisons(CLI::App& app, Invocation& to) {
  CLI::App* diff =
      addComparison(app, "diff", "Compare two listings or objects, or two directories", to);
  diff->footer(kDiffHelp)->callback([&] { to.command = Command::Diff; });
  diff->add_option("--objdump", to.compare.objdump,
                   "Disassemble with this, not the target's objdump")
      ->type_name("PROGRAM");
  CLI::App* golden = addComparison(app, "golden", "Check C files against stored listings", to);
  golden->footer(kGoldenHelp)->callback([&] { to.command = Command::Golden; });
  golden->add_flag("--update", to.golden.updates, "Rewrite the stored listings");
  golden->add_option("--listings", to.golden.listings, "Store them in DIR, not beside the sources")
      ->type_name("DIR");
  golden->add_option("--target", to.golden.targets, "Keep listings for each of these targets")
      ->type_name("A,B")
      ->delimiter(',')
      ->take_all();
  golden->add_option("--levels", to.golden.levels, "Keep listings for each of these -O levels")
      ->type_name("A,B")
      ->delimiter(',')
      ->take_all();
  golden
      ->add_option_function<std::string>(
          "--cc", [&](const std::string& command) { to.golden.compiler = command; },
          "Get the listings from this compiler, not from dagcc")
      ->type_name("COMMAND");
}

void describeOptions(CLI::App& app, Invocation& to) {
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(kFlagHelp)->fallthrough()->require_subcommand(0, 1);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", versionText(), "Print the version");
  app.add_option("--target", to.target,
                 "The machine to compile for: armv7 (default), sunway, riscv64")
      ->type_name("NAME");
  app.add_option("--sysroot", to.sysroot, "Take the C library's headers from DIR")
      ->type_name("DIR");
  app.add_option("--headers", to.requests.headers,
                 "The C library's headers: system (the default, if installed) or bundled")
      ->type_name("WHOSE")
      ->check(CLI::IsMember({"system", "bundled"}).description(""));
  app.add_option("--dump", to.passes.dumps, "Print a stage: tokens, ast, a pass or a DAG phase")
      ->type_name("STAGE")
      ->delimiter(',')
      ->take_all();
  app.add_flag("--verify", to.passes.verify, "Check the result of every stage");
  app.add_option("--print", to.analysis,
                 "Print struct-layout, struct-advice or, with `opt`, any analysis")
      ->type_name("NAME");
  app.add_flag("--print-changed", to.passes.printChanged, "Print the IR after each change");
  app.add_option_function<std::string>(
         "--trace", [&](const std::string& /*what*/) { to.passes.tracesSelection = true; },
         "isel: print the patterns tried on each node, and why each failed")
      ->type_name("WHAT")
      ->check(CLI::IsMember({"isel"}).description(""));
  app.add_flag("--time-passes", to.passes.timePasses, "Print the time that each pass took");
  app.add_option("--opt-bisect-limit", to.passes.bisectLimit, "Run only the first N passes")
      ->type_name("N");

  CLI::App* run = app.add_subcommand("run", "Compile a program and run it");
  run->callback([&] { to.command = Command::Run; });
  run->add_flag("--stats{-}", to.statistics,
                "Print the simulator's counts; --stats=FILE writes them as JSON");
  CLI::Option* check = run->add_flag("--check", to.checks,
                                     "Interpret it, and stop at its first undefined behaviour");
  run->add_option("--leaks", to.leaks, "With --check: list (the default), error or ignore")
      ->type_name("WHAT")
      ->check(CLI::IsMember({"list", "error", "ignore"}).description(""))
      ->needs(check);
  run->add_flag("--check-passes", to.checksPasses,
                "Interpret it after each pass, and name the first that changes what it does")
      ->excludes(check);

  CLI::App* opt = app.add_subcommand("opt", "Run passes or an analysis on IR");
  opt->callback([&] { to.command = Command::Opt; });
  opt->add_option("--passes", to.passList, "Run these, in this order")
      ->type_name("A,B")
      ->delimiter(',')
      ->take_all();

  app.add_subcommand("explore", "Write a web page that shows every stage")->callback([&] {
    to.command = Command::Explore;
  });
  app.add_subcommand("profile", "Print source files with a profile's count for each line")
      ->callback([&] { to.command = Command::Profile; });
  describeComparisons(app, to);
}

bool takesValue(const CLI::App& app, const std::string& word) {
  const CLI::Option* option = app.get_option_no_throw(word);
  for (const CLI::App* command : app.get_subcommands({})) {
    if (option == nullptr) option = command->get_option_no_throw(word);
  }
  return option != nullptr && option->get_expected_min() > 0;
}

bool isCommand(const CLI::App& app, const std::string& word) {
  return !app.get_subcommands([&](const CLI::App* command) { return command->get_name() == word; })
              .empty();
}

// `dagcc diff` takes diff(1)'s flags instead of GCC's. Returns how many arguments it consumed.
size_t takeDiffWord(std::span<const std::string_view> words, const CLI::App& app,
                    Invocation& invocation, std::vector<std::string>& left) {
  const std::string word(words[0]);
  if (word == "--") {
    for (const std::string_view path : words.subspan(1))
      invocation.inputs.push_back({std::string(path)});
    return words.size();
  }
  if (word == "-" || !word.starts_with('-')) {
    invocation.inputs.push_back({word});
  } else if (word == "--color") {
    left.emplace_back("--color=auto");
  } else if (word != "-u" && word != "--unified" && word != "-r") {  // These are the default.
    left.push_back(word);
    if (words.size() > 1 && takesValue(app, word)) {
      left.emplace_back(words[1]);
      return 2;
    }
  }
  return 1;
}

// With `golden --cc`, the flags are that compiler's, and dagcc need not know them. Returns how many
// arguments it consumed: none, if the word is not such a flag.
size_t takeOtherCompilersFlag(std::span<const std::string_view> words, const CLI::App& app,
                              Invocation& invocation) {
  const std::string word(words[0]);
  const bool isOurs =
      app.get_subcommand("golden")->get_option_no_throw(word.substr(0, word.find('='))) != nullptr;
  if (!word.starts_with('-') || (isOurs && word != "-U") || word.starts_with("-j") ||
      listsWord("-emit-ir -S -E -c -o -h --help --", word))
    return 0;
  const size_t count = words.size() > 1 && listsWord(kFlagsWithValues, word) ? 2 : 1;
  invocation.golden.flags.insert(invocation.golden.flags.end(), words.begin(),
                                 words.begin() + count);
  return count;
}

// Returns the words that are left for CLI11.
std::vector<std::string> takeFilesAndFlags(std::span<const std::string_view> words,
                                           const CLI::App& app, Invocation& invocation) {
  std::vector<std::string> left;
  bool mayBeCommand = true;
  const bool hasOtherCompiler = std::ranges::any_of(
      words, [](std::string_view word) { return word == "--cc" || word.starts_with("--cc="); });
  while (!words.empty()) {
    const std::string word(words[0]);
    size_t taken = 1;
    if (!left.empty() && left.front() == "diff") {
      words = words.subspan(takeDiffWord(words, app, invocation, left));
      continue;
    }
    if (hasOtherCompiler && !left.empty() && left.front() == "golden") {
      if (const size_t count = takeOtherCompilersFlag(words, app, invocation); count != 0) {
        words = words.subspan(count);
        continue;
      }
    }
    if (word == "--") {
      invocation.programArguments.assign(words.begin() + 1, words.end());
      break;
    }
    if ((word.starts_with("--") && !isFlag(word)) || word == "-h") {
      taken = words.size() > 1 && takesValue(app, word) ? 2 : 1;
      left.push_back(taken == 2 ? fmt::format("{}={}", word, words[1]) : word);
    } else if (word.starts_with('-') && word != "-") {
      taken = takeFlag(words, invocation);
    } else if (std::exchange(mayBeCommand, false) && isCommand(app, word)) {
      left.insert(left.begin(), word);
    } else {
      invocation.inputs.push_back({word, invocation.nextLanguage});
    }
    words = words.subspan(taken);
  }
  return left;
}

std::vector<std::string> optionsOf(const CLI::App& app, Command command) {
  std::vector<std::string> words;
  std::vector<const CLI::App*> owners = {&app};
  if (command == Command::Diff) owners.clear();
  for (const CLI::App* subcommand : app.get_subcommands({})) {
    if (subcommand->parsed()) owners.push_back(subcommand);
    if (command == Command::Compile) words.push_back(subcommand->get_name());
  }
  for (const CLI::App* owner : owners) {
    for (const CLI::Option* option : owner->get_options()) {
      if (!option->get_group().empty())
        words.push_back(option->get_name() + (option->get_expected_min() > 0 ? "=" : ""));
    }
  }
  return words;
}

// `arm-linux-gnueabihf-dagcc` compiles for that target. Empty for a name that has none.
std::string targetInName(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::string_view prefix = name.substr(0, name.rfind("-dagcc"));
  const bool isTriple = prefix != name && prefix.find("-linux") != std::string_view::npos;
  return isTriple ? std::string(prefix) : "";
}

// The command line without the output's name, so that a page is the same wherever it is written.
std::string describeCommand(std::span<const std::string_view> words) {
  std::string text = "dagcc";
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-o")) text.append(" ").append(words[i]);
    if (words[i] == "-o") ++i;
  }
  return text;
}

}  // namespace

std::optional<Invocation> parseCommandLine(std::string_view programName,
                                           std::span<const std::string_view> given) {
  const std::vector<std::string> expanded = expandResponseFiles(given);
  const std::vector<std::string_view> words(expanded.begin(), expanded.end());
  Invocation invocation;
  invocation.diagnostics.colour = terminalTakesColour(STDERR_FILENO);
  invocation.report.colour = terminalTakesColour(STDOUT_FILENO);
  invocation.target = targetInName(programName);
  CLI::App app(kDescription, "dagcc");
  describeOptions(app, invocation);
  std::string typed;
  const CLI::Option* completes = app.add_option("--autocomplete", typed)->expected(0, 1)->group("");
  bool listsSupport = false;
  app.add_flag("--print-support", listsSupport,
               "List how each flag, attribute and pragma is treated");
  const std::vector<std::string> left = takeFilesAndFlags(words, app, invocation);
  try {
    app.parse(std::vector<std::string>(left.rbegin(), left.rend()));
  } catch (const CLI::CallForVersion& version) {
    writeAll(STDOUT_FILENO, fmt::format("{}\n", version.what()));
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    writeAll(STDOUT_FILENO, app.help());
    return std::nullopt;
  } catch (const CLI::ExtrasError&) {
    usageError("unknown option {}", app.remaining(true).front());
  } catch (const CLI::ParseError& error) {
    usageError("{}", error.what());
  }
  if (listsSupport) {
    writeAll(STDOUT_FILENO, supportTable());
    return std::nullopt;
  }
  if (completes->count() != 0) {
    writeAll(STDOUT_FILENO,
             completions(typed, invocation.command, optionsOf(app, invocation.command)));
    return std::nullopt;
  }
  if (invocation.verbose && invocation.inputs.empty() && invocation.query.empty())
    invocation.query = "-v";
  if (!invocation.query.empty()) return invocation;
  if (invocation.command == Command::Explore) invocation.commandLine = describeCommand(words);
  // `golden` resolves the flags again for each file.
  if (invocation.command != Command::Diff && invocation.command != Command::Golden &&
      invocation.command != Command::Profile)
    settle(invocation);
  return invocation;
}

}  // namespace dagcc::driver
