"""The invented paper that the guide's pictures show, and the services that bring it."""

from tests.pdfs import typeset
from tests.samples import paper
from tests.servers import copilot_files, site_files

TITLE = "Error Feedback with Rare Messages"
ABSTRACT = (
    "Workers that compress their gradients lose a little at every step. We show that error "
    "feedback makes up for that loss even when they speak only once in many steps."
)
PAPER = paper("Rare000001", TITLE, ABSTRACT, ["Ada Okoro", "Bo Lind"])
_BODY = (
    rf"""
\title{{{TITLE}}}\author{{Ada Okoro \and Bo Lind}}\date{{}}\maketitle
\begin{{abstract}}{ABSTRACT}\end{{abstract}}
"""
    + r"""
\section{Introduction}
Training on many machines is slow when they must all speak at every step. Each worker therefore
sends a short message, and keeps what it has left out for later. That idea is old, and was first
used to send pictures over slow lines~\cite{vik}. It is known to work when every worker speaks at
every step~\cite{ruiz}. We ask what happens when they do not.
\section{Analysis}
Let $e_t$ be the error that a worker has kept at step $t$, and let $\gamma$ be the step size. The
compressor keeps at least a share $\delta$ of each message, and the gradients are at most $G$.
\begin{lemma}\label{error}
The kept error obeys $\|e_t\|^2 \le 4\gamma^2 G^2 / \delta^2$ at every step.
\end{lemma}
We choose the step size so that this error stays smaller than the noise of the gradients,
\begin{equation}\label{step}
\gamma \le \min\left\{\frac{\delta}{6L}, \sqrt{\frac{2H}{\mu}}\right\}
+ \frac{1}{n}\sum_{i=1}^{n} \|x_i\|^2 .
\end{equation}
By Lemma~\ref{error}, the error then stays below $\sqrt{2\gamma}\,G$ for ever. So the workers may
be silent for many steps, and the rate of convergence is the same as if they had never been silent.
The rest of the proof is the usual one for smooth functions, with the step size of (\ref{step}).
\begin{thebibliography}{9}
\bibitem{vik} Ida Vik and Tor Sand. Carrying the error forward in coded pictures.
\emph{Journal of Slow Lines}, 12(3):45--67, 1998.
\bibitem{ruiz} Eva Ruiz, Mei Tan, and Sam Baker. Short messages with a memory. In
\emph{Proceedings of the Workers Conference}, pages 101--109, 2019.
\end{thebibliography}
"""
)


def serve_evening(server, folder):
    """Serve a conference of that one paper, with its rating and its PDF."""
    preamble = r"\usepackage{amsmath,amssymb}\newtheorem{lemma}{Lemma}"
    rated = {"id": "Rare000001", "title": TITLE, "status": "Poster", "track": "", "rating": "7"}
    server.routes |= site_files([PAPER]) | copilot_files([rated])
    server.routes["/pdf"] = typeset(folder, _BODY, "", preamble).read_bytes()
