cutcp_module(mesh
  SOURCES device_mesh.cpp layout.cpp mesh_atoms.cpp mesh_plan.cpp near_part.cpp spectrum.cpp window.cpp
  USES compute)
