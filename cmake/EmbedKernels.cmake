# Run as a script: writes the files of FOLDER into the C++ file OUTPUT, as lists of characters,
# since MSVC rejects long string literals.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*.cl" "${FOLDER}/*.h")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" text)
  string(HEX "${text}" digits)
  string(REGEX REPLACE ".." "'\\\\x\\0'," characters "${digits}")
  string(REPLACE "'\\x0a'," "'\\n',\n" characters "${characters}")
  string(APPEND entries "  files[\"${name}\"] = {${characters}};\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"compute/sources.hpp\"
cutcp::SourceFiles cutcp::embedded_sources() {
  SourceFiles files;\n${entries}  return files;
}\n")
