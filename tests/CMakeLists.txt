add_subdirectory(unit)
add_subdirectory(fuzz)

# dagcc_python_test(NAME ARGUMENT...) runs Python with the harness and the compiler at hand.
function(dagcc_python_test name)
  add_test(NAME ${name} COMMAND python3 ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "DAGCC=$<TARGET_FILE:dagcc>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endfunction()

dagcc_python_test(layers -m harness.layers src)
# Debian's Selenium is installed for Debian's Python, which need not be the first on the path.
foreach(browser chromium firefox)
  add_test(NAME explore-${browser}
           COMMAND /usr/bin/python3 -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/explore)
  set_tests_properties(explore-${browser} PROPERTIES ENVIRONMENT
    "DAGCC=$<TARGET_FILE:dagcc>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests;TEST_BROWSER=${browser}")
endforeach()
dagcc_python_test(reading -m harness.reading)
dagcc_python_test(headers -m harness.headers)
dagcc_python_test(features -m harness.features)
dagcc_python_test(support -m harness.support)
dagcc_python_test(stored -m harness.stored)
dagcc_python_test(lit /usr/lib/llvm-19/build/utils/lit/lit.py -sv tests/lit)
dagcc_python_test(stable -m harness.stable tests/programs/language tests/programs/papers examples)
dagcc_python_test(diff -m harness.diff)
dagcc_python_test(package -m harness.package ${PROJECT_BINARY_DIR})
dagcc_python_test(builds -m harness.builds)
dagcc_python_test(distribution -m harness.distribution)
dagcc_add_golden_test(golden.armv7 FOLDER golden TARGET armv7 FLAGS -O2)
dagcc_add_golden_test(golden.sunway FOLDER golden TARGET sunway FLAGS -O2)
dagcc_add_golden_test(golden.riscv64 FOLDER golden TARGET riscv64 FLAGS -O2)

file(GLOB groups CONFIGURE_DEPENDS LIST_DIRECTORIES true programs/*)
list(APPEND groups ${PROJECT_SOURCE_DIR}/examples)
foreach(group IN LISTS groups)
  get_filename_component(name ${group} NAME)
  dagcc_python_test(programs.${name} -m harness.programs ${group})
endforeach()
dagcc_python_test(programs.bundled -m harness.programs tests/programs/library tests/programs/threads
                  --target=armv7 --target=riscv64 "--flags=-O2 --headers=bundled")
dagcc_python_test(programs.hardened -m harness.programs ${groups} "--flags=-O2 -D_FORTIFY_SOURCE=3\
 -fstack-protector-all -fstack-clash-protection -ftrivial-auto-var-init=pattern")
dagcc_python_test(programs.objects -m harness.objects ${groups} --target=armv7 --target=riscv64
                  "--flags=-O2 -g -D_FORTIFY_SOURCE=3 -fstack-protector-strong")
dagcc_python_test(programs.size -m harness.programs ${groups} --flags=-Os)
dagcc_python_test(programs.bit-manipulation -m harness.programs ${groups} --target=riscv64
                  "--flags=-O2 -march=rv64gc_zba_zbb_zbs -mno-strict-align -mcmodel=medany")
dagcc_python_test(programs.bench -m harness.programs bench/programs)
dagcc_python_test(ir-text -m harness.ir_text ${groups} bench/programs)
dagcc_python_test(csmith -m harness.csmith --count=24)
dagcc_python_test(control -m harness.control --count=60)
dagcc_python_test(memory -m harness.memory --count=60)
dagcc_python_test(restrict -m harness.restrict --count=40)
dagcc_python_test(nests -m harness.nests --count=20)
dagcc_python_test(neon -m harness.neon)
dagcc_python_test(shuffles -m harness.shuffles)
dagcc_python_test(programs.neon -m harness.programs bench/neon --target=armv7)
dagcc_python_test(misaligned-rows -m harness.misaligned_rows)
dagcc_python_test(operations -m harness.operations)
dagcc_python_test(programs.restricted -m harness.programs tests/programs/codegen
                  tests/programs/pitfalls "--flags=-O2 -mno-simd -mno-unaligned-access -fPIC")
set(whole_program "--flags=-O2 -flto -fwhole-program")
dagcc_python_test(programs.whole -m harness.programs ${groups} ${whole_program})
dagcc_python_test(csmith.whole -m harness.csmith --first=101 --count=8 ${whole_program})
dagcc_python_test(structs -m harness.structs --count=30)
dagcc_python_test(structs.idioms -m harness.structs --idioms)
dagcc_python_test(loops -m harness.loops --count=6)
dagcc_python_test(proofs.shifts -m proofs.shifts)
dagcc_python_test(proofs.rewrites -m proofs.rewrites)
dagcc_python_test(proofs.dag -m proofs.dag)

dagcc_python_test(check.mistakes -m harness.mistakes)
dagcc_python_test(check.programs -m harness.checked ${groups} --flags=--check)
dagcc_python_test(check.passes -m harness.checked tests/programs/language tests/programs/papers
                  tests/programs/pitfalls tests/programs/vectorize "--flags=-O2 --check-passes")
dagcc_python_test(check.csmith -m harness.csmith --first=201 --count=10 --flags=--check)
dagcc_python_test(check.memory -m harness.memory --count=20 "--flags=-O2 --check-passes")
dagcc_python_test(check.faulty-pass -m harness.self_check)
dagcc_python_test(debug.listings -m harness.debug_info listings ${groups} bench/programs)
dagcc_python_test(debug.unwinding -m harness.debug_info unwinding tests/gdb/frames.c --flags=-O0
                  --flags=-O2 "--flags=-O2 -fstack-clash-protection -fstack-protector-all -fPIC")
dagcc_python_test(debug.variables -m harness.debug_info variables --count=12)

dagcc_python_test(sim.listings -m harness.listings)
dagcc_python_test(sim.instructions -m harness.instructions)
dagcc_python_test(sim.declared -m harness.declared)
dagcc_python_test(abi -m harness.abi --count=6)
dagcc_python_test(alpha -m harness.alpha ${groups})

dagcc_python_test(sanitized -m harness.sanitized)
dagcc_python_test(labs.marks -m labs.tool check --seed=1)
dagcc_python_test(labs.tool -m unittest discover -s tests/labs)
