# Makes the files in this folder: Rscript make.R
expression <- matrix(c(0.1 + 0.2, NA, 3, 1e-300, 5, -6), 3, dimnames = list(c("007", "NA", "007"), c("a", "a")))
genes <- data.frame(
  gene = c("TP53", "S\u00e9p", "2310009E13"), count = c(1L, NA, 3L), type = factor(c("T", NA, "B")),
  nuclei = factor(c("10", "2", "?")), known = c(TRUE, NA, FALSE), day = as.Date(c("2020-03-02", NA, NA))
)
genes$class <- list("benign", "malignant", "benign")
positives <- c("TP53", "007")
sparse <- Matrix::Matrix(c(0, 2, 0, 0, 0, 7), 3, sparse = TRUE, dimnames = list(c("x", "y", "z"), c("a", "b")))
nested <- list(counts = matrix(1:4, 2), spelled = matrix(c("1.5", "2", "3", "oops"), 2))
model <- function(x) x + 1

saveRDS(expression, "matrix.rds")
saveRDS(genes, "frame.rds", compress = "xz")
saveRDS(positives, "vector.rds", compress = FALSE)
saveRDS(1:2e9, "range.rds")
saveRDS(5:1, "falling.rds")
saveRDS(as.character(c(7157L, 100000L, NA, 672L)), "deferred.rds")
saveRDS(data.frame(gene = c("A", "B"), v = c(1.5, 2)), "zstd.rds", compress = "zstd")
save(expression, genes, positives, sparse, nested, model, file = "workspace.RData", compress = "bzip2")
