cmake_minimum_required(VERSION 3.25)
project(pool C ASM)

include(CheckCCompilerFlag)
include(CheckFunctionExists)
find_package(Threads REQUIRED)
check_function_exists(pthread_create HAVE_PTHREAD_CREATE)
check_function_exists(no_such_function HAVE_NO_SUCH_FUNCTION)
check_c_compiler_flag(-fsplit-nonsense HAVE_FSPLIT_NONSENSE)
file(CONFIGURE OUTPUT config.h CONTENT "
#cmakedefine HAVE_PTHREAD_CREATE
#cmakedefine HAVE_NO_SUCH_FUNCTION
#cmakedefine HAVE_FSPLIT_NONSENSE
")

add_compile_options(-Wall -Wextra -Werror)
add_library(pool SHARED pool.c)
set_target_properties(pool PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(pool PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(pool PRIVATE Threads::Threads)
add_executable(sum main.c triple.S)
target_link_libraries(sum pool)
install(TARGETS pool sum)
