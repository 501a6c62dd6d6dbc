cutcp_module(pqr
  SOURCES elements.cpp reader.cpp record.cpp residues.cpp rounded_charges.cpp shift_guard.cpp
    writer.cpp
  HEADERS pqr
  USES checks text)
target_link_libraries(cutcp_pqr PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)
