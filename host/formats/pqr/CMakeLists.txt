cutcp_module(pqr
  SOURCES elements.cpp kept_atoms.cpp labels.cpp reader.cpp record.cpp residues.cpp
    rounded_charges.cpp shift_guard.cpp stated_cell.cpp writer.cpp
  HEADERS pqr
  USES checks text)
target_link_libraries(cutcp_pqr PUBLIC $<BUILD_INTERFACE:FastFloat::fast_float>)
