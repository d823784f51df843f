# NuFIT's own χ² tables, which also give dm2_3l and the offset between the orderings.
# Download them from www.nu-fit.org, then: data=nufit_table data.files=[NO.txt.xz,IO.txt.xz]
defaults:
  - pdg_leptons

reference: NuFIT's χ² tables, www.nu-fit.org (cite the release that you downloaded)
measurements:
  r: {from: files}
  sin2_theta12: {from: files}
  sin2_theta23: {from: files}
  sin2_theta13: {from: files}
  delta_cp: {from: files}
