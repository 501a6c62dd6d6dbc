# Run as a script: writes the files FILES (separated by commas) of FOLDER into the C++ file OUTPUT.
string(REPLACE "," ";" FILES "${FILES}")
set(entries "")
foreach(name IN LISTS FILES)
  file(READ "${FOLDER}/${name}" text)
  string(APPEND entries "      {\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "// Generated from kernels/.
#include \"solver/sources.hpp\"

cutcp::SourceFiles cutcp::embedded_sources() {
  return {
${entries}  };
}
")
