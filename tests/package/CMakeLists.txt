# The examples build against the installed package. These targets are for scripts/lint.sh.
foreach(name jobs potential)
  add_executable(example_${name} EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/${name}/main.cpp)
  cutcp_compile_settings(example_${name})
  target_link_libraries(example_${name} PRIVATE cutcp::bench)
endforeach()

# The benchmark of calls verifies its results, so a few of its rows make a test.
add_executable(calls ${PROJECT_SOURCE_DIR}/benchmarks/calls.cpp)
cutcp_compile_settings(calls)
target_link_libraries(calls PRIVATE cutcp::bench)
add_test(NAME calls COMMAND calls ${CMAKE_CURRENT_BINARY_DIR} water:12 3 "kept" "water:30" "two atoms")
set_tests_properties(calls PROPERTIES LABELS device)

if(CUTCP_INSTALL)
  add_test(NAME find_package
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find-package.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(find_package PROPERTIES LABELS device TIMEOUT 600
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()

add_test(NAME missing_packages
  COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${CMAKE_CURRENT_BINARY_DIR}/missing
    -G ${CMAKE_GENERATOR} -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON -DCMAKE_DISABLE_FIND_PACKAGE_PNG=ON)
set_tests_properties(missing_packages PROPERTIES
  PASS_REGULAR_EXPRESSION "apt-get install libfmt-dev[^\n]* libpng-dev")

add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:cutcp>)

# The check that guards the order of the modules must refuse both kinds of wrong include.
foreach(refusal "solver/pipeline.hpp.*is not from a module" "unistd.h.*the operating")
  string(REGEX MATCH "^[a-z]+" name ${refusal})
  add_test(NAME include_of_${name}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/wrong -DALLOWED=model/.*
      -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  string(REPLACE " " "[ \n]+" refusal ${refusal})
  set_tests_properties(include_of_${name} PROPERTIES PASS_REGULAR_EXPRESSION ${refusal})
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/wrong/wrong.hpp
  "#include <unistd.h>\n#include \"solver/pipeline.hpp\"\n")
